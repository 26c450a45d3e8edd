from tests.support.hooks import bash


def test_reindex_reports_the_notes(stack):
    stack.set_vault({"a.md": "[[b]]", "b.md": ""})
    assert "2 notes" in stack.run("reindex").stdout


def test_rebuild_leaves_the_board_as_it_was(stack):
    def card():
        found = next(each for each in stack.get("/api/agents")["sessions"] if each["sessionId"] == "rebuilt")
        # The indexer gives a new folder its node a moment later, whatever the rebuild does.
        return found | {"nodeId": None}

    stack.post("/api/hook-event", bash("PreToolUse", "1", "rebuilt"))
    before = card()
    assert "again from their events" in stack.run("rebuild").stdout
    assert card() == before
