from pathlib import Path

import pytest
from sqlalchemy import func, select, update

from armillary.domain.crons import runs
from armillary.domain.crons.runners import enrolment, roster
from armillary.domain.crons.runners.protocol import Offer
from armillary.domain.crons.runners.sessions import follow_ended_runs
from armillary.domain.hosts.models import Host
from armillary.domain.sessions.account import CallStep, account
from armillary.domain.sessions.deletion import delete_session
from armillary.domain.sessions.details import call_details
from armillary.domain.sessions.models import SessionRow
from armillary.domain.sessions.overview import overview
from armillary.domain.sessions.rebuild import count_outdated, mark_all_outdated, rebuild_some
from armillary.domain.stats.models import ActivityBucket
from armillary.domain.stats.tally import tally_sessions
from armillary.domain.usage.models import BucketRow
from armillary.infra.db import transaction
from tests.support.events import spooled, store
from tests.support.hooks import SOURCES, capture
from tests.support.runs import stream
from tests.support.transcripts import ship_recording, wipe

BEGAN = 1_798_171_600_000
"""Shortly before the recordings."""
ENDED = BEGAN + 400_000


def only_session():
    with transaction(snapshot=True) as db:
        (row,) = db.scalars(select(SessionRow))
        return overview(db, row.public_id), account(db, row.id), row


def figures():
    card, steps, _ = only_session()
    with transaction() as db:
        booked = db.scalar(select(func.sum(BucketRow.output + BucketRow.input)))
    calls = sorted(step.tool for step in steps if isinstance(step, CallStep))
    return card.prompt_count, calls, len(card.subagents), card.usage, card.cost_usd, booked


def hooks_of(name, host):
    source, payloads = capture(name)
    store(spooled(payloads, source, began=BEGAN + 80_000, host=host))


@pytest.mark.parametrize("name", ["claude/full", "codex/full", "gemini/full"])
def test_hooks_and_transcripts_before_or_after_the_stream_double_nothing(laptop, name):
    laptop.now = ENDED
    told = {"h": lambda: hooks_of(name, laptop.id), "t": lambda: ship_recording(name, laptop.id)}
    told["h"]()
    told["t"]()
    expected = figures()
    for order in ("sht", "ths", "hst"):
        wipe()
        run = laptop.begin(order, agent=SOURCES[name.partition("/")[0]])
        for source in order:
            told.get(source, lambda: laptop.finish(stream(name)))()
        assert figures() == expected, order
        with transaction() as db:
            follow_ended_runs(db)
        card, _, row = only_session()
        assert (card.state, row.is_run, laptop.run(run).cost_usd) == ("ended", True, expected[4]), order
    with transaction() as db:
        mark_all_outdated(db)
        while count_outdated(db):
            rebuild_some(db)
    assert figures() == expected


@pytest.mark.parametrize("name", ["claude/full", "claude/background", "gemini/full"])
def test_with_no_hooks_the_stream_alone_gives_the_cost_that_the_transcript_would(laptop, name):
    laptop.now = ENDED
    run = laptop.begin(agent=SOURCES[name.partition("/")[0]])
    laptop.finish(stream(name))
    alone, (card, steps, row) = figures(), only_session()
    assert (card.state, card.cwd, card.prompt, card.kind) == ("ended", "/home/dev/shop", "Add a discount", "work")
    assert card.cost_usd == laptop.run(run).cost_usd > 0
    with transaction() as db:
        details = call_details(db, row.id, [step.number for step in steps if isinstance(step, CallStep)])
    assert details
    assert all(detail.input for detail in details.values())

    ship_recording(name, laptop.id)
    assert (figures()[0], figures()[2:4], figures()[5]) == (1, alone[2:4], alone[5])
    assert figures()[4] == pytest.approx(alone[4])
    assert only_session()[0].state == "ended"


@pytest.mark.parametrize(("model", "is_priced"), [("", False), ("gpt-5", True)])
def test_codex_alone_has_a_price_only_if_the_host_names_its_model(laptop, model, is_priced):
    laptop.begin(agent="codex", start={"model": model})
    laptop.finish(stream("codex/full"))
    card = only_session()[0]
    assert (card.usage.output, card.usage.cache_read, card.cost_usd is not None) == (464, 64_000, is_priced)


def test_a_run_whose_cost_is_only_partly_known_has_none(laptop):
    run, usage = laptop.begin(), {"input_tokens": 1000}
    said = [{"id": model, "model": model, "usage": usage} for model in ("claude-sonnet-4-5", "home-made")]
    laptop.finish([{"type": "assistant", "session_id": "s", "message": each} for each in said], how="cancelled")
    card = only_session()[0]
    assert (card.cost_usd > 0, card.cost_complete, laptop.run(run).cost_usd) == (True, False, None)


@pytest.mark.parametrize("told_by", ["stream", "hooks", "transcript"])
def test_a_failed_run_shows_as_failed_and_counts_as_one_cron_session(laptop, told_by):
    laptop.now, name = ENDED, "claude/permissions"
    laptop.begin()
    laptop.finish(stream(name))
    if told_by != "stream":
        (hooks_of if told_by == "hooks" else ship_recording)(name, laptop.id)
    card, _, row = only_session()
    assert (card.state, card.status, card.prompt_count) == ("failed", "ended", 1)
    assert card.activity.startswith("Failed: It was denied Bash")
    assert row.phase is None, "the run is the need, and its session must not be a second"
    with transaction() as db:
        tally_sessions(db)
        counts = select(func.sum(ActivityBucket.cron_sessions), func.sum(ActivityBucket.interactive_sessions))
        assert db.execute(counts).one() == (1, 0)


def test_a_run_whose_agent_never_started_is_a_failed_session_of_its_own(laptop):
    run = laptop.begin()
    laptop.finish(how="refused", exit_code=None, reason="Not here.")
    card = only_session()[0]
    assert (card.source, card.state, card.activity) == ("cron", "failed", "Failed: Not here.")
    assert card.session_id == laptop.run(run).session_id == f"cron-nightly-{laptop.now}"


def test_an_expectation_that_fails_later_fails_the_session_too(laptop):
    run = laptop.begin(expect={"noteChanged": "nowhere.md"})
    laptop.finish(stream("claude/full"))
    assert (laptop.run(run).state, only_session()[0].state) == ("checking", "ended")
    with transaction() as db:
        runs.check_note(db, runs.lock_run(db, run), laptop.now + runs.NOTE_PATIENCE_MS)
        follow_ended_runs(db)
    assert only_session()[0].activity == "Failed: The run ended well, but nowhere.md is not in the vault."


def test_a_session_that_is_deleted_during_its_run_stays_deleted(laptop):
    run, rows = laptop.begin(), stream("claude/full")
    laptop.send(laptop.journal(rows[:10]))
    with transaction() as db:
        delete_session(db, laptop.run(run).session_id)
    laptop.finish(rows[10:])
    with transaction() as db:
        assert (laptop.run(run).state, db.scalar(select(func.count(SessionRow.id)))) == ("ok", 0)


def test_on_a_server_that_has_joined_as_a_host_too_its_hooks_find_the_same_session(runners, laptop):
    with transaction() as db:
        db.execute(update(Host).where(Host.id == laptop.id).values(home="/home/dev", report={"machine": "attic"}))
        enrolment.enrol(db, None, Path("/home/dev"), Offer())
        own = roster.runner_of(db, None, 0).host_id
    server = runners(host_id=own)
    server.begin(start={"machine": "attic", "home": "/home/dev"})
    server.finish(stream("claude/full"))
    hooks_of("claude/full", laptop.id)
    assert (only_session()[0].host, only_session()[0].prompt_count) == ("laptop", 1)
