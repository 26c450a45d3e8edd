"""What real clients sent gives exactly what happened."""

from collections import Counter

import pytest

from armillary.domain.sessions.dialects import dialect_for
from tests.support.hooks import SCENARIOS, capture


@pytest.fixture
def recorded(play):
    def sessions(scenario):
        source, payloads = capture(scenario)
        by_session = {}
        for payload in payloads:
            by_session.setdefault(dialect_for(source, payload).session_id(payload), []).append(payload)
        return [play(own, source) for own in by_session.values()]

    return sessions


@pytest.mark.parametrize("scenario", [name for name in SCENARIOS if "notify" not in name])
def test_every_call_is_counted_under_its_agent_and_everything_ends(recorded, scenario):
    calls = [p for p in capture(scenario)[1] if p["hook_event_name"] in ("PreToolUse", "BeforeTool")]
    sessions = recorded(scenario)
    assert sum(session.card.tool_count for session in sessions) == len(calls)
    assert {session.card.state for session in sessions} == {"ended"}
    assert all(None not in session.outcomes and session.card.waiting == 0 for session in sessions)
    if not scenario.startswith("gemini"):
        counted = {agent.id: agent.tool_count for session in sessions for agent in session.card.subagents}
        assert counted == Counter(call["agent_id"] for call in calls if "agent_id" in call)


def test_claude_failures_count_in_the_main_agent_and_in_a_subagent(recorded):
    (session,) = recorded("claude/full")
    assert (session.card.error_count, session.card.prompt_count, session.card.project) == (2, 1, "shop")
    assert [(a.type, a.description, a.background) for a in session.card.subagents] == [
        ("general-purpose", "Review cart", False),
        ("Explore", "Survey docs", False),
    ]


def test_background_subagents_nest_and_their_notifications_are_not_prompts(recorded):
    (session,) = recorded("claude/background")
    review, docs, count = session.card.subagents
    assert session.card.prompt_count == 1
    assert (review.background, docs.background, count.background) == (True, True, False)
    assert (review.parent_id, docs.parent_id, count.parent_id) == (None, None, review.id)


def test_a_session_is_running_while_its_background_subagents_are(recorded):
    (session,) = recorded("claude/background")
    names = [payload["hook_event_name"] for payload in capture("claude/background")[1]]
    at_each_stop = [state for name, state in zip(names, session.states, strict=True) if name == "Stop"]
    assert at_each_stop == ["running", "running", "idle"]


def test_denied_and_rejected_calls_are_not_errors(recorded):
    (session,) = recorded("claude/permissions")
    assert session.outcomes == ["ok", "denied", "ok", "denied", "denied", "denied", "rejected", "ok", "ok"]
    assert session.card.error_count == 0


def test_escape_sends_no_hook_so_the_next_prompt_closes_the_call(recorded):
    used, cleared = recorded("claude/interactive")
    assert used.outcomes == ["ok", "interrupted", "interrupted"]
    assert used.states[-2:] == ["failed", "ended"]
    assert (cleared.card.kind, cleared.card.model) == ("startup", "claude-sonnet-5-6")


def test_resume_reopens_a_session_and_compaction_invents_no_subagent(recorded):
    resumed, forked = recorded("claude/lifecycle")
    assert (resumed.card.prompt_count, forked.card.prompt_count, resumed.card.subagents) == (2, 1, [])
    assert resumed.states[resumed.states.index("ended") + 1] == "idle"


def test_the_project_stays_where_the_session_began(recorded):
    (session,) = recorded("claude/idle")
    assert session.card.cwd == "/home/dev/shop"


def test_codex_subagents_take_their_spawns_in_order(recorded):
    (session,) = recorded("codex/full")
    assert [agent.description for agent in session.card.subagents] == ["Review cart.py", "Survey the docs"]
    assert "cart.py" in [call.tool.detail for call in session.fold.calls.values()]


def test_codex_shows_a_denial_only_by_moving_on(recorded):
    first, _ = recorded("codex/interactive")
    assert first.outcomes == ["ok", "denied", "ok", "interrupted"]
    assert first.states[2:10] == [
        "running",
        "blocked",
        "running",
        "running",
        "blocked",
        "running",
        "blocked",
        "running",
    ]


def test_codex_notify_makes_one_session_of_a_thread_and_none_of_a_hidden_one(recorded):
    listed = [s.card for s in recorded("codex/interactive-notify") if s.fold.state.started_at]
    assert [(card.prompt_count, card.prompt, card.state) for card in listed] == [
        (2, "Hello", "idle"),
        (1, "Hello", "idle"),
    ]


def test_codex_notify_adds_nothing_where_the_hooks_work(play):
    hooks, notices = capture("codex/full")[1], capture("codex/full-notify")[1]
    assert play([*hooks[:-1], notices[-1]], "codex").card.prompt_count == 1


def test_gemini_failures_are_read_from_the_output_and_injected_context_is_not_the_prompt(recorded):
    (session,) = recorded("gemini/full")
    assert (session.card.error_count, session.card.prompt) == (2, "Add a discount to the cart")
    assert [(agent.type, agent.tool_count) for agent in session.card.subagents] == [("reviewer", 2), ("surveyor", 2)]


def test_gemini_pairs_calls_by_their_input(recorded):
    assert recorded("gemini/permissions")[0].outcomes == ["unknown", "unknown", "ok", "unknown"]


def test_gemini_is_blocked_from_its_notification_to_the_end_of_the_call(recorded):
    assert recorded("gemini/interactive")[0].states.count("blocked") == 1
