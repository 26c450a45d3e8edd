from sqlalchemy import true

from armillary.domain.files.uses import derive_some
from armillary.domain.flows.listing import page_of_sessions
from armillary.domain.traces.details import entry_details, find
from armillary.domain.traces.entries import BLOCK, in_reading_order, list_entries, session_trace
from armillary.domain.traces.summary import trace_summary
from armillary.infra.db import transaction
from tests.support.events import spooled, store
from tests.support.hooks import SCENARIOS, SOURCES, bash, capture, hook, spawn
from tests.support.transcripts import ship_recording


def read(function, *arguments):
    with transaction(snapshot=True) as db:
        return function(db, *arguments)


def outline(session="s"):
    return [(depth, entry["type"], entry["title"]) for depth, entry in in_reading_order(entries(session))]


def entries(session="s"):
    return read(list_entries, session).entries


def ran(call, command="pytest -q", output="", **fields):
    done = bash("PostToolUse", call, command=command, tool_response={"stdout": output}, **fields)
    return [bash("PreToolUse", call, command=command, **fields), done]


def test_every_recording_gives_a_tree_that_loses_no_entry_and_has_all_its_details(database):
    for scenario in SCENARIOS:
        source, payloads = capture(scenario)
        store(spooled(payloads, source))
    sessions = [row.session_id for row in read(page_of_sessions, true(), 100, None).sessions]
    assert len(sessions) >= len(SCENARIOS)
    for session in sessions:
        keys = [entry["key"] for _, entry in in_reading_order(entries(session))]
        assert sorted(keys) == sorted({entry["key"] for entry in entries(session)})
        found = {detail.key for detail in read(entry_details, session, keys).details}
        assert found == {key for key in keys if key[0] != "a"}


def test_each_clients_transcript_alone_gives_exit_codes_subagents_a_plan_and_a_measured_context(database):
    for client in SOURCES:
        ship_recording(f"{client}/full")
    worked = [row for row in read(page_of_sessions, true(), 100, None).sessions if row.agent_count]
    assert {row.source for row in worked} == set(SOURCES.values())
    for row in worked:
        listed, summary = outline(row.session_id), read(trace_summary, row.session_id)
        assert listed[0] == (0, "prompt", "Add a discount to the cart")
        assert listed[-1] == (0, "reply", "Added a 10% discount.")
        assert (1, "reply", "cart.py looks fine.") in listed
        assert 3 in [entry.get("exitCode") for entry in entries(row.session_id)]
        assert [item.text for item in summary.plan] == ["Apply discount"]
        assert 0 < sum(part.tokens for part in summary.context.parts) < summary.context.tokens


def test_a_subagent_nests_under_its_spawn_or_under_a_step_made_for_it(database):
    child, orphan = {"agent_id": "one", "agent_type": "qa"}, {"agent_id": "two", "agent_type": "scout"}
    payloads = [hook("UserPromptSubmit", prompt="Check"), spawn("PreToolUse", "look"), *ran("own", "ls")]
    payloads += [*ran("a", **child), *ran("b", "make", **orphan), hook("Stop", last_assistant_message="Done")]
    store(spooled(payloads))
    assert outline() == [
        (0, "prompt", "Check"),
        (0, "step", "qa: look"),
        (1, "step", "pytest -q"),
        (0, "step", "ls"),
        (0, "step", "scout"),
        (1, "step", "make"),
        (0, "reply", "Done"),
    ]


def test_a_commands_kind_comes_from_all_of_it(database):
    store(spooled(ran("a", f"echo {'x' * 300}\npytest -q")))
    with transaction() as db:
        derive_some(db, {})
    assert [entry["kind"] for entry in entries()] == ["test"]


def test_only_the_blocks_that_changed_are_sent_again(database):
    events = spooled([payload for number in range(2 * BLOCK + 5) for payload in ran(str(number))])
    store(events[:-1])
    have = "".join(block.digest for block in read(session_trace, "s").blocks)
    assert [block.entries for block in read(session_trace, "s", have).blocks] == [None] * 3
    store(events[-1:])
    *same, last = read(session_trace, "s", have).blocks
    assert [block.entries for block in same] == [None, None]
    assert [entry["outcome"] for entry in last.entries] == ["ok"] * 5


def test_find_reads_outputs_and_whole_prompts_and_takes_its_text_literally(database):
    prompt = hook("UserPromptSubmit", prompt="word " * 500 + "Größe.*")
    store(spooled([prompt, *ran("a", output="no"), *ran("b", output="größe.* 3"), *ran("c", output="größe 4")]))
    assert read(find, "s", "GRÖßE.*").keys == ["m1", "c2"]


def test_the_context_counts_only_the_main_agent_since_the_last_compaction(database):
    compacted = [hook("PreCompact"), hook("PostCompact", compact_summary="s" * 400)]
    after = [*ran("b", "ls", "y" * 3998), *ran("c", output="z" * 9000, agent_id="one", agent_type="qa")]
    store(spooled([hook("UserPromptSubmit", prompt="Go"), *ran("a", output="x" * 8000), *compacted, *after]))
    context = read(trace_summary, "s").context
    assert {part.name: part.tokens for part in context.parts} == {"commands": 1000, "summary": 100}
    assert context.tokens is None
