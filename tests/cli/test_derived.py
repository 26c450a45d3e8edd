from tests.support.hooks import bash


def test_reindex_reports_the_notes(stack):
    stack.set_vault({"a.md": "[[b]]", "b.md": ""})
    assert "2 notes" in stack.run("reindex").stdout


def test_rebuild_leaves_the_board_as_it_was(stack):
    def card():
        return next(found for found in stack.get("/api/agents")["sessions"] if found["sessionId"] == "rebuilt")

    stack.post("/api/hook-event", bash("PreToolUse", "1", "rebuilt"))
    before = card()
    assert "again from their events" in stack.run("rebuild").stdout
    assert card() == before
