from datetime import UTC, datetime

import pytest
from sqlalchemy import delete, func, insert, select

from armillary.domain.hosts.models import Host
from armillary.domain.prices.cost import cost_usd
from armillary.domain.prices.schemas import Usage
from armillary.domain.sessions.board import board_change
from armillary.domain.sessions.deletion import delete_session
from armillary.domain.sessions.models import EventRow, SessionRow
from armillary.domain.sessions.overview import overview
from armillary.domain.transcripts.models import BlockRow
from armillary.domain.usage.models import NANO, BucketRow
from armillary.domain.usage.spending import Report, Response, Spent, Tokens, square
from armillary.infra.db import transaction
from tests.support.events import spooled, store
from tests.support.hooks import hook
from tests.support.transcripts import USAGE, claude_reply, piece, recorded, ship, ship_recording, wipe


def totals():
    sums = (func.coalesce(func.sum(getattr(BucketRow, name)), 0) for name in (*Tokens._fields, "reported_nano"))
    with transaction() as db:
        *tokens, nano = map(int, db.execute(select(*sums)).one())
    return tokens, nano / NANO


def card(name):
    with transaction() as db:
        return overview(db, name)


def claude(name, rows, start=0):
    return piece("claude-code", f"shop/{name}.jsonl", rows, start)


def test_every_recording_sent_twice_and_from_two_hosts_gives_exactly_the_models_tokens(database):
    with transaction() as db:
        laptop = db.scalar(insert(Host).values(name="laptop").returning(Host.id))
    for scenario, expected in USAGE.items():
        wipe()
        ship_recording(scenario)
        once = totals()
        ship_recording(scenario)
        ship_recording(scenario, laptop)
        assert (scenario, totals()) == (scenario, (expected, once[1]))


def test_a_fork_costs_what_it_added_whichever_file_comes_first(database):
    source, files = recorded("claude/lifecycle")
    for names in (list(files), list(files)[::-1]):
        wipe()
        for name in names:
            ship(piece(source, name, files[name]))
        fork = card("24c66a9c-d416-4e86-be80-9e4f40da1dc6")
        assert (fork.prompt_count, fork.usage.output, fork.cost_usd, fork.cost_reported) == (1, 43, 0.002872, True)
        assert totals() == (USAGE["claude/lifecycle"], 0.01104)


def test_a_late_correction_replaces_a_response_even_in_another_bucket(database):
    ship(claude("s", [claude_reply(899, "r", 1)]))
    ship(claude("s", [claude_reply(901, "r", 40)], 1))
    with transaction() as db:
        (bucket,) = db.scalars(select(BucketRow))
    assert (bucket.start, bucket.output, bucket.place) == (1_767_226_500_000, 40, "dir:~/shop")


def test_a_response_in_both_a_parents_file_and_a_subagents_counts_once(database):
    ship(claude("s/subagents/agent-a", [claude_reply(1, "r", 40)]), claude("s", [claude_reply(1, "r", 1)]))
    assert totals()[0] == [10, 0, 0, 40]


def test_sums_are_priced_as_their_calls_would_be_and_an_unknown_model_is_not_free(database):
    sizes = (150_000, 150_000, 250_000)
    ship(claude("s", [claude_reply(n, f"r{n}", 9, model="gemini-2.5-pro", given=size) for n, size in enumerate(sizes)]))
    each = [
        cost_usd("gemini-2.5-pro", Usage(input=size, output=9), at=datetime(2026, 1, 1, tzinfo=UTC)) for size in sizes
    ]
    assert (card("s").cost_usd, card("s").cost_complete) == (pytest.approx(sum(each)), True)
    ship(claude("t", [claude_reply(0, "other", 9, "t", model="home-made")]))
    assert (card("t").cost_usd, card("t").cost_complete, card("t").context_tokens) == (None, False, 10)


def test_a_reported_total_that_has_lost_count_is_not_used():
    responses = {"r": Response(None, "m", 1, Tokens(10, 0, 0, 10))}
    assert square(Report(2, {"m": Spent(Tokens(5, 0, 0, 5), 1.0)}), responses) == ({}, {})


def test_totals_outlive_a_pruned_session(database):
    ship_recording("codex/http")
    with transaction() as db:
        db.execute(delete(SessionRow))
    assert totals()[0] == USAGE["codex/http"]


def test_a_deleted_session_leaves_nothing_and_never_comes_back(database):
    events = spooled([hook("UserPromptSubmit"), hook("UserPromptSubmit", "kept")])
    store(events)
    ship(claude("s", [claude_reply(0, "r", 5)]), claude("kept", [claude_reply(0, "k", 7, "kept")]))
    with transaction() as db:
        ids = db.scalars(select(SessionRow.id)).all()
        delete_session(db, "s")
    store(events)
    again = ship(claude("s", [claude_reply(0, "r", 5)]), claude("s/subagents/agent-a", [claude_reply(1, "a", 5)]))
    assert [standing.closed for standing in again] == [True, True]
    assert totals()[0] == [10, 0, 0, 7]
    with transaction() as db:
        assert board_change(db, ids).removed == ["s"]
        assert [db.scalar(select(func.count()).select_from(each)) for each in (SessionRow, EventRow, BlockRow)] == [
            1
        ] * 3
