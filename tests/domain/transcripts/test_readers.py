"""Shapes that the recordings do not hold."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.transcripts.readers import READERS
from armillary.domain.transcripts.scribe import Scribe
from armillary.domain.transcripts.thread import THREAD, Thread
from armillary_companion.transcripts.privacy import metadata_of_row
from tests.support.transcripts import LATER, USAGE, claude_reply, recorded

THREAD_ID, OLDER, NEWER = (f"01a2ab62-{time}-7381-963a-48ca71ad5a24" for time in ("2544", "1000", "3000"))


def read(source, rows, agent=None):
    scribe = Scribe(Thread(agent_id=agent), received=LATER)
    unknown = [row for row in rows if not READERS[source].read(scribe, row)]
    assert unknown == []
    return scribe


def codex(*payloads):
    rows = [("session_meta", {"id": THREAD_ID}), *payloads]
    return read("codex", [{"timestamp": "2026-12-25T04:00:00Z", "type": kind, "payload": each} for kind, each in rows])


def event(kind, **fields):
    return "event_msg", {"type": kind, **fields}


def script(source):
    return "response_item", {"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": source}


def ran(call, command, code=0):
    item = {"type": "CommandExecution", "id": call, "command": ["bash", "-lc", command], "exit_code": code}
    return event("item_completed", item={**item, "status": "failed" if code else "completed"})


SCRIPT_DONE = "response_item", {"type": "custom_tool_call_output", "call_id": "c", "output": "Script completed\n"}


def test_a_script_counts_the_calls_that_ran_and_not_those_that_it_spells():
    loop = "for (const cmd of all) await tools.exec_command({cmd}); if (no) await tools.apply_patch(patch)"
    calls = codex(script(loop), ran("exec-1", "ls"), ran("exec-2", "pwd"), SCRIPT_DONE).calls
    assert [(call.call_id, call.detail) for call in calls.values()] == [("exec-1", "ls"), ("exec-2", "pwd")]


def test_a_command_that_outlives_its_script_is_one_call():
    (call,) = codex(script('tools.exec_command({cmd: "make"})'), SCRIPT_DONE, ran("exec-1", "make", 2)).calls.values()
    assert (call.call_id, call.outcome, call.exit_code) == ("exec-1", "error", 2)


def test_an_older_codex_gives_usage_by_its_running_totals_and_prompts_as_events():
    def counted(total):
        last = {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 5}
        return event("token_count", info={"total_token_usage": {"total_tokens": total}, "last_token_usage": last})

    scribe = codex(event("user_message", message="Go"), counted(105), counted(105), counted(210))
    assert [response.tokens for response in scribe.responses.values()] == [(40, 60, 0, 5)] * 2
    assert [message.text for message in scribe.messages.values()] == ["Go"]


def test_a_codex_fork_leaves_out_the_turns_that_it_copied():
    turns = [(event("task_started", turn_id=turn), event("user_message", message=turn)) for turn in (OLDER, NEWER)]
    assert [message.text for message in codex(*turns[0], *turns[1]).messages.values()] == [NEWER]


def test_a_subagents_row_in_its_parents_file_gives_usage_and_no_step():
    scribe = read("claude-code", [claude_reply(0, "r", 5, isSidechain=True, agentId="child")])
    assert (scribe.responses["r"].agent_id, scribe.messages) == ("child", {})


@pytest.mark.parametrize("scenario", USAGE)
def test_metadata_alone_gives_the_same_usage_and_counts_and_no_content(scenario):
    def counts(scribe):
        calls = [(call.tool, call.outcome == "ok") for call in scribe.calls.values()]
        said = [message.kind for message in scribe.messages.values() if message.kind not in ("reply", "reasoning")]
        return scribe.responses, scribe.thread.statement, calls, said, scribe.thread.turn, len(scribe.thread.spawns)

    source, files = recorded(scenario)
    for name, lines in files.items():
        rows = list(map(json.loads, lines))
        bare = [metadata_of_row(row, "secret") for row in rows]
        _, agent = found = READERS[source].identify(name, rows[0])
        assert READERS[source].identify(name, bare[0]) == found
        assert counts(read(source, bare, agent)) == counts(read(source, rows, agent))
        for word in ("cart", "discount", "touch ", "readme", "hello", "question", "board says", "sum("):
            assert word not in json.dumps(bare).lower()


def spoilt(value, random):
    if random.random() < 0.06:
        return random.choice([None, 7, -1, 2**70, 1.5, True, "", "x", [], [None], {}, {"type": []}])
    if isinstance(value, dict):
        return {key: spoilt(each, random) for key, each in value.items()}
    return [spoilt(each, random) for each in value] if isinstance(value, list) else value


@settings(max_examples=150)
@given(st.sampled_from(list(USAGE)), st.randoms(use_true_random=True))
def test_fields_of_the_wrong_type_leave_a_thread_that_can_be_stored_and_read_back(scenario, random):
    source, files = recorded(scenario)
    for lines in files.values():
        scribe = Scribe(Thread(), received=LATER)
        for line in lines:
            READERS[source].read(scribe, {key: spoilt(value, random) for key, value in json.loads(line).items()})
        assert THREAD.validate_json(THREAD.dump_json(scribe.thread)) == scribe.thread
