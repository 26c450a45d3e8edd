import json

from tests.support.waiting import until


def test_the_scheduler_proposes_and_only_the_owner_settles_by_rest(stack):
    stack.set_vault({"kiln.md": "---\nrepo: git.example/upkeep/kiln\n---\nFire it slowly."})
    token = stack.post("/api/host/join", {"code": stack.post("/api/hosts", {"name": "upkeep-host"})["code"]})["token"]
    where = {"sessionId": "upkeep-1", "cwd": "/srv/kiln\0", "remote": "git@git.example:upkeep/kiln.git"}
    try:
        with stack.client(token) as host:

            def post(path, **fields):
                return host.post(path, content=json.dumps(where | fields))

            assert post("/api/briefing", cwd="\ud800").status_code == 400
            assert "> Fire it slowly.\n" in until(lambda: post("/api/briefing").json()["context"])
            for text in ("Glazes dry overnight", "Glazes always dry overnight"):
                assert post("/api/memory", text=text).json()["outcome"] == "added"
            (proposal,) = until(lambda: stack.get("/api/upkeep/proposals")["proposals"])
            verdict = f"/api/upkeep/proposals/{proposal['id']}/verdict"
            refusals = [
                post(verdict, verdict="accept"),
                *map(host.get, ("/api/upkeep/proposals", "/api/briefing/projects")),
            ]
            assert {reply.status_code for reply in refusals} == {403}

        action = stack.post(verdict, {"verdict": "accept"})
        assert [fact["text"] for fact in stack.get("/api/memory")["facts"]] == ["Glazes always dry overnight"]
        assert stack.http.post(verdict, json={"verdict": "reject"}).status_code == 409
        assert stack.post(f"/api/upkeep/actions/{action['id']}/undo")["undoneAt"]
        assert len(stack.get("/api/memory")["facts"]) == 2
    finally:
        own = next(each for each in stack.get("/api/hosts")["hosts"] if each["name"] == "upkeep-host")
        stack.http.delete(f"/api/hosts/{own['id']}")
