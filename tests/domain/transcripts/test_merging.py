from dataclasses import replace
from itertools import pairwise
from random import Random

from hypothesis import example, given, settings
from hypothesis import strategies as st
from sqlalchemy import select, text, update

from armillary.domain.sessions import changes, derive
from armillary.domain.sessions.account import CallStep, account, calls
from armillary.domain.sessions.board import board
from armillary.domain.sessions.details import call_details
from armillary.domain.sessions.models import SessionRow, SubagentRow, ToolCallRow
from armillary.domain.sessions.overview import overview
from armillary.domain.sessions.rebuild import count_outdated, mark_all_outdated, rebuild_some
from armillary.domain.transcripts.shipments import Mark
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from tests.support.events import spooled, store
from tests.support.hooks import SCENARIOS, capture
from tests.support.transcripts import USAGE, claude_reply, claude_row, piece, recorded, ship, ship_recording, wipe

BOTH = sorted(set(SCENARIOS) & set(USAGE))
BEGAN = 1_798_171_600_000
"""Shortly before the recordings."""


def sessions():
    """Each session's card and steps, with names in place of row numbers."""
    found = {}
    with transaction() as db:
        listed = select(SessionRow.id, SessionRow.public_id).where(SessionRow.started_at.is_not(None))
        for session, name in db.execute(listed).all():
            children = db.scalars(select(SubagentRow).where(SubagentRow.session_id == session)).all()
            agents = {child.number: child.agent_id for child in children}
            steps = account(db, session)
            details = call_details(db, session, [step.number for step in steps if isinstance(step, CallStep)])
            found[name] = {
                "card": overview(db, name),
                "steps": [step._replace(number=0, revision=0, agent=agents.get(step.agent)) for step in steps],
                "details": [details[step.number] for step in steps if isinstance(step, CallStep)],
                "spawns": {child.agent_id: details[child.spawn].input for child in children},
            }
    return found


def everything():
    with transaction() as db:
        buckets = db.execute(text("SELECT * FROM usage_buckets ORDER BY start, model, reported")).all()
    return sessions(), buckets


def told(session):
    return [(step.tool, step.outcome) if isinstance(step, CallStep) else step.kind for step in session["steps"]]


def hooks_of(scenario, began=BEGAN):
    source, payloads = capture(scenario)
    return spooled(payloads, source, began=began)


def test_hooks_add_no_step_to_a_whole_transcript_and_a_rebuild_changes_nothing(database):
    for scenario in BOTH:
        ship_recording(scenario)
    alone = sessions()
    store(*map(hooks_of, BOTH))
    merged = everything()
    assert {name: told(each) for name, each in merged[0].items()} == {name: told(each) for name, each in alone.items()}
    for name, session in alone.items():
        assert merged[0][name]["spawns"] == session["spawns"]
        assert merged[0][name]["card"].subagents == session["card"].subagents

    with transaction() as db:
        db.execute(update(ToolCallRow).values(tool="misread"))
        mark_all_outdated(db)
        while count_outdated(db):
            rebuild_some(db)
    assert everything() == merged


@settings(max_examples=8)
@given(st.sampled_from(BOTH), st.integers().map(Random))
@example("claude/background", Random(1))
@example("claude/lifecycle", Random(2))
@example("codex/full", Random(3))
@example("gemini/full", Random(4))
def test_any_order_and_repeating_of_events_and_rows_gives_the_same_session(database, scenario, random):
    wipe()
    events, (source, files) = hooks_of(scenario), recorded(scenario)
    store(events)
    ship_recording(scenario)
    expected = everything()
    wipe()

    def cut(items):
        return pairwise(sorted({0, len(items), *random.choices(range(len(items)), k=3)}))

    sent = events + random.choices(events, k=5)
    spread = random.choice([0, 3, 1000])
    sent.sort(key=lambda event: event.wall + random.uniform(0, spread))
    queues = [[(store, sent[start:end]) for start, end in cut(sent)]]
    for name, lines in files.items():
        parts = [(ship, piece(source, name, lines[start:end], start)) for start, end in cut(lines)]
        queues.append([*parts, random.choice(parts)])
    while queues := [queue for queue in queues if queue]:
        send, what = random.choice(queues).pop(0)
        send(what)

    assert everything() == expected


def test_the_transcript_corrects_what_hooks_cannot_see(database):
    for scenario in ("codex/full", "gemini/full"):
        store(hooks_of(scenario))
        ship_recording(scenario)
    by_source = {session["card"].source: session for session in sessions().values()}
    codex, gemini = by_source["codex"], by_source["gemini-cli"]
    failed = [step for step in codex["steps"] if isinstance(step, CallStep) and step.outcome == "error"]
    assert [(step.tool, step.exit_code) for step in failed] == [("Bash", 3), ("apply_patch", None)]
    assert (codex["card"].tool_count, codex["card"].error_count, codex["card"].context_window) == (12, 2, 258_400)
    listing = next(step for step in gemini["steps"] if getattr(step, "tool", "") == "list_directory")
    assert gemini["spawns"][listing.agent]["agent_name"] == "surveyor"
    for session in (codex, gemini):
        (edit,) = [patch for each in session["details"] for patch in each.patches if patch.change == "update"]
        assert (edit.path, edit.added, edit.removed) == ("/home/dev/shop/cart.py", 1, 1)
        (test,) = [each for each in session["details"] if each.exit_code == 3]
        assert (test.output.strip(), test.cwd) == ("1 test failed", "/home/dev/shop")
        assert test.input["command"] == 'echo "1 test failed" >&2; exit 3'


def test_esc_at_a_permission_prompt_unblocks_the_card_and_new_rows_replay_nothing(database, monkeypatch):
    events = hooks_of("claude/interactive", now_ms() - 1_000)
    asked = [index for index, event in enumerate(events) if event.payload["hook_event_name"] == "PermissionRequest"]
    source, files = recorded("claude/interactive")
    name, lines = max(files.items(), key=lambda file: len(file[1]))
    stop = next(index for index, line in enumerate(lines) if b"[Request interrupted" in line)
    store(events[: asked[1] + 1])
    monkeypatch.setattr(derive, "replay", None)

    def state():
        return next(each["card"].state for each in sessions().values() if each["card"].prompt_count)

    ship(piece(source, name, lines[:stop]))
    assert state() == "blocked"
    ship(piece(source, name, lines[stop : stop + 1], stop))
    assert state() == "idle"


def test_turns_from_before_the_hooks_are_filled_in(database):
    events = hooks_of("gemini/permissions")
    resumed = [index for index, event in enumerate(events) if event.payload["hook_event_name"] == "SessionStart"][1]
    store(events[resumed:])
    ship_recording("gemini/permissions")
    card = sessions()[events[0].agent_session_id]["card"]
    assert (card.prompt_count, card.tool_count) == (2, 4)


def test_a_session_known_only_from_its_transcript_is_live_only_while_it_is_written(database):
    now = (now_ms() - 1_767_225_600_000) // 1000
    for name, second in (("old", 0), ("earlier", now - 3_600), ("live", now)):
        ship(piece("claude-code", f"shop/{name}.jsonl", [claude_row("user", second, "Go", name)]))
    ship(piece("claude-code", "shop/done.jsonl", [claude_reply(now, "r", 5, "done")]))
    with transaction() as db:
        states = {card.session_id: card.state for card in board(db).sessions}
        assert states == {"live": "running", "done": "idle", "earlier": "ended"}
        assert overview(db, "old").state == "ended"


def test_unknown_and_broken_rows_are_counted_and_stop_nothing(database):
    odd = [{"type": "future"}, b"{not json", b"[1]", b"\xff\xfe", {"type": "cost-state", "modelUsage": {"m": 7}}]
    wrong = [{"type": "user", "message": 7, "isMeta": True, "timestamp": "soon"}, {"type": ["user"]}]
    ship(piece("claude-code", "shop/s.jsonl", [claude_row("user", 0, "nul \0 half \ud83d"), *odd, *wrong]))
    card = sessions()["s"]["card"]
    assert (card.transcript_rows, card.unknown_rows, card.prompt) == (8, 5, "nul � half �")


def test_a_replaced_file_doubles_nothing_and_loses_nothing(database):
    source, files = recorded("claude/interactive")
    ship_recording("claude/interactive")
    before = {name: (told(each), each["card"].usage, each["card"].cost_usd) for name, each in sessions().items()}
    for name, lines in files.items():
        ship(piece(source, name, lines, restarts=True, after=Mark(offset=len(lines))))
        ship(piece(source, name, lines[:25], restarts=True, after=Mark(offset=len(lines))))
    assert {
        name: (told(each), each["card"].usage, each["card"].cost_usd) for name, each in sessions().items()
    } == before


def test_a_follower_is_given_each_change_once_and_everything_after_a_rebuild(database):
    def unseen():
        with transaction() as db:
            found = []
            for change in changes.due(db, "test"):
                found += [(call.number, call.outcome) for call in calls(db, change.session, since=change.since)]
                changes.mark_done(db, "test", change)
            return found

    events = hooks_of("claude/idle")
    began = next(index for index, event in enumerate(events) if event.payload["hook_event_name"] == "PreToolUse")
    store(events[: began + 1])
    assert (unseen(), unseen()) == ([(1, None)], [])
    ship_recording("claude/idle")
    assert unseen() == [(1, "ok")]
    store(events)
    unseen()
    store([replace(events[0], event_id="late, so the session is replayed")])
    assert unseen() == []
    with transaction() as db:
        mark_all_outdated(db)
        rebuild_some(db)
    assert unseen() == [(1, "ok")]
