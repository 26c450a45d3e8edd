import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.sessions.derive import STATE
from armillary.domain.sessions.fold.view import next_change
from tests.support.hooks import SCENARIOS, bash, capture, hook, spawn

PROMPT = hook("UserPromptSubmit", prompt="Fix the cart")
ASK = hook("PermissionRequest", tool_name="Bash", tool_input={"command": "pytest -q"})
BATCH = hook("PostToolBatch", tool_calls=[])
HOUR = 3600


def child(event, agent, kind="qa"):
    return hook(event, agent_id=agent, agent_type=kind)


def generic(event, **fields):
    return {"event": event, "sessionId": "s", **fields}


def test_a_turn_runs_blocks_and_comes_back_to_the_person(play):
    session = play([hook("SessionStart"), PROMPT, bash("PreToolUse", "1"), ASK, bash("PostToolUse", "1"), hook("Stop")])
    assert session.states == ["idle", "running", "running", "blocked", "running", "idle"]


def test_the_card_says_what_needs_permission(play):
    assert play([bash("PreToolUse", "1"), ASK]).card.activity == "Needs permission: Bash pytest -q"


def test_other_work_does_not_unblock_a_request(play):
    others = [bash("PreToolUse", "2", command="ls"), bash("PostToolUse", "2", command="ls")]
    others += [bash("PreToolUse", "3", agent_id="a", agent_type="qa"), child("SubagentStop", "a")]
    assert play([BATCH, bash("PreToolUse", "1"), ASK, *others]).card.state == "blocked"


def test_a_subagents_request_outlasts_the_main_agents_turn(play):
    mine = {"agent_id": "a", "agent_type": "qa"}
    payloads = [spawn("PreToolUse", "s", background=True), bash("PreToolUse", "1", **mine), ASK | mine, hook("Stop")]
    assert play([*payloads, bash("PostToolUse", "1", **mine)]).states[-2:] == ["blocked", "running"]


def test_a_question_blocks_until_it_is_answered(play):
    question = {"tool_name": "AskUserQuestion", "tool_use_id": "q", "tool_input": {"questions": []}}
    assert play([hook("PreToolUse", **question), hook("PostToolUse", **question)]).states == ["blocked", "running"]


def test_an_idle_notification_ends_a_turn_that_was_escaped(play):
    session = play([PROMPT, bash("PreToolUse", "1"), hook("Notification", notification_type="idle_prompt")])
    assert (session.card.state, session.outcomes) == ("idle", ["interrupted"])


def test_an_interrupted_call_is_no_error(play):
    card = play([PROMPT, bash("PreToolUse", "1"), bash("PostToolUseFailure", "1", is_interrupt=True)]).card
    assert (card.state, card.error_count) == ("idle", 0)


def test_a_failure_lasts_until_the_next_prompt(play):
    session = play([PROMPT, hook("StopFailure", error="rate_limit")])
    assert (session.after(HOUR).state, session.card.activity) == ("failed", "Failed: rate_limit")
    assert play([PROMPT, hook("StopFailure"), PROMPT]).card.state == "running"


@pytest.mark.parametrize(
    ("payloads", "seconds", "state", "stale"),
    [
        ([PROMPT], 90, "running", False),
        ([PROMPT], 91, "stale", True),
        ([PROMPT, spawn("PreToolUse", "s")], 900, "running", False),
        ([PROMPT, spawn("PreToolUse", "s")], 901, "stale", True),
        ([PROMPT, spawn("PreToolUse", "s", background=True), hook("Stop")], 901, "idle", True),
        ([PROMPT, hook("Stop")], HOUR, "idle", True),
        ([bash("PreToolUse", "1"), ASK], HOUR, "blocked", True),
        ([PROMPT, hook("Stop")], 13 * HOUR, "stale", True),
        ([PROMPT], 8 * 24 * HOUR, "ended", False),
    ],
)
def test_silence_ends_in_the_right_state(play, payloads, seconds, state, stale):
    card = play(payloads).after(seconds)
    assert (card.state, card.stale) == (state, stale)


def test_the_card_changes_only_at_the_moments_that_it_predicts(play):
    session = play([PROMPT, spawn("PreToolUse", "s", background=True), hook("Stop")])
    state = session.fold.state
    now = state.last_seen
    while moment := next_change(state, now):
        assert session.after((moment - 1 - state.last_seen) // 1000) == session.after(
            -((state.last_seen - now) // 1000)
        )
        now = moment
    assert session.after((now - state.last_seen) // 1000 + 1).state == "ended"


def test_subagents_of_one_type_that_start_out_of_order_get_their_own_descriptions(play):
    payloads = [spawn("PreToolUse", "first"), spawn("PreToolUse", "second")]
    payloads += [child("SubagentStart", "b"), child("SubagentStart", "a"), child("SubagentStop", "b")]
    payloads += [spawn("PostToolUse", "second", tool_response={"agentId": "b", "status": "completed"})]
    agents = {agent.id: (agent.description, agent.status) for agent in play(payloads).card.subagents}
    assert agents == {"a": ("first", "working"), "b": ("second", "done")}


def test_a_denied_spawn_leaves_no_subagent(play):
    batch = hook("PostToolBatch", tool_calls=[{"tool_name": "Agent", "tool_use_id": "s"}])
    assert play([spawn("PreToolUse", "s"), batch]).card.subagents == []


def test_a_killed_subagent_is_done_once_the_client_stops_listing_it(play):
    payloads = [spawn("PreToolUse", "s", background=True), child("SubagentStart", "a")]
    card = play([*payloads, hook("Stop", background_tasks=[])]).card
    assert (card.state, card.subagents[0].status) == ("idle", "done")


def test_a_subagent_that_is_given_more_work_is_working_again(play):
    payloads = [child("SubagentStart", "a"), child("SubagentStop", "a"), child("SubagentStart", "a")]
    assert [agent.status for agent in play(payloads).card.subagents] == ["working"]


def test_an_end_that_overtakes_its_start_counts_once(play):
    session = play([bash("PostToolUse", "1"), bash("PreToolUse", "1")])
    assert (session.card.tool_count, session.outcomes) == (1, ["ok"])


def test_a_late_end_corrects_a_call_that_was_given_up_on_and_does_not_reopen_the_session(play):
    session = play([bash("PreToolUse", "1"), hook("SessionEnd"), bash("PostToolUseFailure", "1"), hook("Stop")])
    assert (session.card.state, session.card.tool_count, session.outcomes) == ("ended", 1, ["error"])


@pytest.mark.parametrize(
    ("payloads", "kind"),
    [
        ([hook("SessionStart"), hook("SessionEnd")], "startup"),
        ([hook("SubagentStop"), hook("SessionEnd")], "housekeeping"),
        ([hook("SessionStart"), PROMPT, hook("SessionEnd")], "work"),
    ],
)
def test_an_empty_session_is_not_work(play, payloads, kind):
    assert play(payloads).card.kind == kind


def test_loading_instructions_makes_no_session(play):
    assert play([hook("InstructionsLoaded")]).fold.state.started_at is None


def test_without_ids_subagents_stop_oldest_first(play):
    spawns = [generic("PreToolUse", tool="Task", input={"subagent_type": kind}) for kind in ("qa", "docs")]
    card = play([*spawns, generic("SubagentStop"), generic("Stop")], "ci").card
    assert [(agent.type, agent.status) for agent in card.subagents] == [("qa", "done"), ("docs", "working")]
    assert (card.waiting, card.activity) == (1, "Waiting for 1 subagent")


def test_the_generic_shape_counts_errors_and_turns_backslashes(play):
    payloads = [generic("PreToolUse", tool="compile", cwd="C:\\src\\game"), generic("PostToolUse", isError=True)]
    card = play(payloads, "ci").card
    assert (card.tool_count, card.error_count, card.cwd, card.project) == (1, 1, "C:/src/game", "game")


def test_a_client_that_never_reports_ends_does_not_grow_the_state(play):
    def size(count):
        return len(STATE.dump_json(play([bash("PreToolUse", f"{n:04}") for n in range(count)]).fold.state))

    assert size(900) == size(300)


RECORDED = [(source, payload) for source, payloads in map(capture, SCENARIOS) for payload in payloads]
JUNK = st.sampled_from([None, True, 7, 1.5, "", "x", [], [1], [{}], {}, {"a": []}])


@st.composite
def damaged(draw):
    payload = dict(draw(st.sampled_from(range(len(RECORDED))).map(lambda n: RECORDED[n][1])))
    for key in draw(st.lists(st.sampled_from(sorted(payload)), max_size=2)):
        payload[key] = draw(JUNK)
    return payload


@settings(max_examples=150)
@given(st.lists(damaged(), min_size=5, max_size=40), st.sampled_from(["claude-code", "codex", "gemini-cli"]))
def test_any_payloads_in_any_order_give_a_consistent_session(play, payloads, source):
    session = play([*payloads, hook("SessionEnd")], source)
    card, state = session.card, session.fold.state
    assert (card.state, card.waiting, state.open_calls, state.asks) == ("ended", 0, [], [])
    assert sum(agent.tool_count for agent in card.subagents) <= card.tool_count
    assert card.error_count == session.outcomes.count("error")
    assert STATE.validate_json(STATE.dump_json(state, exclude_defaults=True)) == state
