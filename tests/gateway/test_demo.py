from armillary.infra.resources import STARTER_VAULT
from tests.support.hooks import hook
from tests.support.waiting import until


def demo_sessions(stack):
    return [found for found in stack.get("/api/agents")["sessions"] if found["host"].startswith("demo ")]


def node_ids(stack):
    return {node["id"] for node in stack.get("/api/graph")["nodes"]}


def test_the_demo_lights_the_vaults_projects_and_leaves_nothing_behind(stack):
    stack.set_vault(STARTER_VAULT)
    stack.post("/api/hook-event", hook("UserPromptSubmit", "beside-the-demo"))
    try:
        assert "is playing" in stack.run("demo").stdout
        assert stack.get("/api/demo") == {"present": True}
        assert {"tide-tables", "homelab"} <= {found["nodeId"] for found in demo_sessions(stack)}
        calls = sum(found["toolCount"] for found in demo_sessions(stack))
        until(lambda: sum(found["toolCount"] for found in demo_sessions(stack)) > calls)
        until(lambda: "tide-tables.reviewer" in node_ids(stack))
        stack.post("/api/demo")
        assert len(demo_sessions(stack)) == 10
    finally:
        assert stack.http.delete("/api/demo").status_code == 204

    assert (stack.get("/api/demo"), demo_sessions(stack)) == ({"present": False}, [])
    assert not [host for host in stack.get("/api/hosts")["hosts"] if host["name"].startswith("demo ")]
    assert "beside-the-demo" in str(stack.get("/api/agents"))
    until(lambda: "tide-tables.reviewer" not in node_ids(stack))
