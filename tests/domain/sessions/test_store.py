from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, func, insert, select, text, update

from armillary.domain.hosts.models import Host
from armillary.domain.sessions.board import announce_silence, board, board_change
from armillary.domain.sessions.models import EventRow, SessionRow, ToolCallRow
from armillary.domain.sessions.rebuild import count_outdated, mark_all_outdated, rebuild_some
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from tests.support.events import spooled, store
from tests.support.hooks import SCENARIOS, bash, capture, hook


def cards():
    with transaction() as db:
        return {card.session_id: card for card in board(db).sessions}


def take_everything():
    """All that was derived, without row ids. Leaves the tables empty."""
    with transaction() as db:
        rows = {
            table: db.scalars(
                text(f"""
                    SELECT (to_jsonb(t) - 'session_id' - 'revision')::text || s.public_id FROM {table} t
                    JOIN sessions s ON s.id = t.session_id ORDER BY 1
                """)
            ).all()
            for table in ("tool_calls", "subagents", "messages")
        }
        rows["states"] = db.scalars(select(SessionRow.state).order_by(SessionRow.public_id)).all()
        rows["events"] = db.scalar(select(func.count(EventRow.id)))
        db.execute(delete(SessionRow))
    return rows


@settings(max_examples=40)
@given(st.sampled_from(SCENARIOS), st.integers().map(Random), st.booleans())
def test_any_shuffling_and_repeating_of_spooled_events_gives_the_same_rows(database, scenario, random, nearly_in_order):
    source, payloads = capture(scenario)
    events = spooled(payloads, source, reboot_at=random.randrange(len(payloads)))
    store(events)
    expected = take_everything()

    sent = events + random.choices(events, k=len(events) // 2)
    spread = 2 if nearly_in_order else 1000
    sent.sort(key=lambda event: event.wall + random.uniform(0, spread))
    cuts = sorted({0, len(sent), *random.choices(range(len(sent)), k=6)})
    store(*(sent[start:end] for start, end in pairwise(cuts)))

    assert take_everything() == expected


def test_a_wall_clock_that_jumps_back_does_not_reorder_a_boot(database):
    prompt, stop = spooled([hook("UserPromptSubmit", prompt="Go"), hook("Stop")])
    store([replace(stop, wall=stop.wall - 3_600_000, at=stop.at - 3_600_000)], [prompt])
    assert (cards()["s"].state, cards()["s"].last_seen) == ("idle", prompt.at)


def test_the_same_id_on_another_host_or_source_is_another_session_and_the_first_keeps_its_id(database):
    with transaction() as db:
        laptop = db.scalar(insert(Host).values(name="laptop").returning(Host.id))
    (event,) = spooled([hook("UserPromptSubmit")])
    store([event], [replace(event, host_id=laptop), replace(event, source="codex", event_id="other")])
    found = cards()
    assert len(found) == 3
    assert (found["s"].host, found["s"].source) == ("direct", "claude-code")


def test_ids_that_clean_up_to_one_slug_stay_apart(database):
    store(spooled([hook("Stop", "a/b"), hook("Stop", "a b"), hook("Stop", "../x"), hook("Stop", "y" * 5000)]))
    assert sorted(name[:4] for name in cards()) == ["a-b", "a-b.", "s..-", "yyyy"]
    assert max(map(len, cards())) <= 128


def test_two_writers_with_the_same_events_count_each_once(database):
    events = spooled([bash("PreToolUse", str(n), f"s{n % 3}") for n in range(60)])
    batches = [events[start : start + 10] for start in range(0, 60, 5)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(store, batches + batches[::-1]))
    assert [card.tool_count for card in cards().values()] == [20, 20, 20]


def test_a_session_leaves_the_board_a_day_after_it_ends(database):
    store(spooled([hook("UserPromptSubmit"), hook("SessionEnd")], began=now_ms() - 25 * 3_600_000))
    with transaction() as db:
        change = board_change(db, db.scalars(select(SessionRow.id)).all())
    assert (cards(), change.sessions, change.removed) == ({}, [], ["s"])


def test_silence_is_announced_once_for_each_change(database):
    store(spooled([hook("UserPromptSubmit")], began=now_ms() - 100_000))
    with transaction() as db:
        db.execute(update(SessionRow).values(changes_at=now_ms()))
        announce_silence(db)
        announce_silence(db)
        assert len(db.info["after_commit"]) == 1
        assert db.scalar(select(SessionRow.changes_at)) > now_ms()
    assert cards()["s"].state == "stale"


def test_a_rebuild_mends_derived_rows(database):
    source, payloads = capture("claude/background")
    events = spooled(payloads, source)
    store(events)
    expected = take_everything()
    store(events)
    with transaction() as db:
        db.execute(update(ToolCallRow).values(tool="misread"))
        db.execute(update(SessionRow).values(state="{}"))
        mark_all_outdated(db)
        rebuild_some(db)
        assert count_outdated(db) == 0
    assert take_everything() == expected
