import pytest

from tests.support.hooks import hook
from tests.support.waiting import until


def test_a_posted_call_is_counted(stack):
    before = stack.get("/api/stats")["totals"]["subagentSpawns"]
    stack.post("/api/hook-event", hook("PreToolUse", "counted", tool_name="Agent", tool_input={"subagent_type": "qa"}))
    until(lambda: stack.get("/api/stats", timezone="Asia/Calcutta")["totals"]["subagentSpawns"] > before)


@pytest.mark.parametrize("query", ["timezone=Mars/Olympus", "timezone=../x", "timezone=Europe", "timezone=", "days=-1"])
@pytest.mark.parametrize("route", ["stats", "cost"])
def test_a_bad_zone_or_span_is_refused(stack, route, query):
    assert stack.http.get(f"/api/{route}?{query}").status_code == 400
