from armillary.domain.vault.schemas import Graph
from tests.support.stack import write_files
from tests.support.vault_edits import drawn, patched

FILES = {
    "projects/kiln.md": "---\nstatus: active\ndir: ~/kiln\ntags: [Clay]\n---\n# The kiln\n[[glaze]]",
    "bad.md": "---\na: b: c\n---",
}


def test_the_graph_has_the_shape_that_the_api_document_promises(stack):
    stack.set_vault(FILES)
    graph = stack.get("/api/graph")
    assert Graph.model_validate(graph).model_dump() == graph
    assert drawn(graph)[0]["kiln"] == {
        "id": "kiln",
        "type": "project",
        "group": "project",
        "path": "projects/kiln.md",
        "title": "The kiln",
        "folder": "projects",
        "description": None,
        "tags": ["clay"],
        "updated": None,
        "status": "active",
        "dir": "~/kiln",
        "degree": 1,
        "label": None,
        "scope": None,
        "disabled": None,
    }
    assert graph["edges"] == [{"source": "glaze", "target": "kiln", "kind": "body", "count": 1}]
    assert [warning.partition(":")[0] for warning in graph["warnings"]] == ["bad.md"]


def test_a_save_sends_its_files_to_plain_clients_and_a_delta_to_the_dashboard(stack):
    stack.set_vault(FILES)
    before = stack.get("/api/graph")
    with stack.stream() as changes, stack.stream(changes=False) as plain:
        write_files(stack.vault, {"glaze.md": "[[bad]]"})
        change = changes.wait("vault", lambda data: "glaze.md" in data["files"])
        assert plain.wait("vault", lambda data: "glaze.md" in data["files"]) == {"files": ["glaze.md"]}
    after = stack.get("/api/graph")
    assert (change["delta"]["base"], change["revision"]) == (before["revision"], after["revision"])
    assert patched(drawn(before), change["delta"]) == drawn(after)


def test_a_reindex_accepts_an_emptied_vault_and_announces_its_end(stack):
    stack.set_vault(FILES)
    with stack.stream() as changes:
        stack.set_vault({})
        changes.wait("index", lambda data: (data["state"], data["notes"]) == ("idle", 0))
    assert drawn(stack.get("/api/graph")) == ({}, {}, [])
