from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from armillary.domain.crons import jobs, runs, ticking
from armillary.domain.crons.runners import enrolment, roster
from armillary.domain.crons.runners.protocol import Offer
from armillary.domain.crons.runners.sessions import follow_ended_runs
from armillary.domain.hosts.roster import revoke_host
from armillary.domain.sessions.account import account, session_row_id
from armillary.domain.sessions.overview import overview
from armillary.infra.db import transaction
from tests.support.runs import stream


def lapse(runner, monkeypatch):
    runner.now += runs.LEASE_MS + 1
    monkeypatch.setattr(ticking, "now_ms", lambda: runner.now)
    for step in (ticking.sweep_runs, follow_ended_runs):
        with transaction() as db:
            step(db)


def card(run):
    with transaction(snapshot=True) as db:
        return overview(db, run.session_id)


def test_a_claim_that_is_repeated_gives_the_same_run_and_takes_no_other(laptop):
    first, second = laptop.queue("first"), laptop.queue("second")
    with ThreadPoolExecutor(4) as pool:
        assert {answer.run.job for answer in pool.map(lambda _: laptop.claim(), range(4))} == {"first"}
    assert [laptop.run(run).state for run in (first, second)] == ["running", "queued"]
    laptop.finish(stream("claude/full"))
    assert (laptop.claim().run, laptop.claim().spent, laptop.run(second).state) == (None, True, "queued")


def test_a_run_that_never_reached_its_host_is_not_started_late_and_says_so(laptop, monkeypatch):
    run = laptop.queue()
    laptop.claim()
    lapse(laptop, monkeypatch)
    assert laptop.claim().spent
    assert (laptop.run(run).state, laptop.run(run).reason) == ("lost", "It never reached its host, and did not run.")


def test_a_host_touches_only_its_own_runs(runners, laptop):
    other, run = runners("other"), laptop.queue()
    assert other.claim().run is None
    laptop.claim()
    other.ticket = laptop.ticket
    assert other.claim().run is None
    assert other.finish(stream("claude/full")).closed
    assert (laptop.run(run).state, laptop.run(run).output) == ("running", "")


def test_only_the_servers_runner_takes_a_job_with_no_host(runners, laptop):
    taken = runners("server")
    with transaction() as db:
        joined = enrolment.enrol(db, None, Path("/home/dev"), Offer(folders=["/jobs"]))
        assert enrolment.enrol(db, joined.token, Path("/home/dev"), Offer(folders=["/jobs"])) == joined
        own = roster.runner_of(db, None, laptop.now)
    assert (own.host, own.folders, own.online) == ("server-2", ["/jobs"], False)
    server = runners(host_id=own.host_id)
    server.queue()
    assert (laptop.claim().run, taken.claim().run, server.claim().run.job) == (None, None, "nightly")
    with transaction() as db:
        assert roster.runner_of(db, None, server.now).online
        enrolment.withdraw(db)
        revoke_host(db, taken.id)
        assert [each.host for each in roster.list_runners(db, server.now)] == ["laptop"]


def test_output_is_taken_once_and_an_ending_only_with_all_of_it(laptop):
    run = laptop.begin()
    start, lines = laptop.sent, laptop.journal(text="one \0 \ud800 password=hunter2hunter2") + "not json\n"
    assert laptop.send(lines, start) == laptop.send(lines, start)
    ahead = laptop.send(laptop.journal(text="three"), laptop.sent + 10, how="exited", exit_code=0)
    assert (ahead.received, ahead.closed) == (start + len(lines), False)
    assert laptop.run(run).output == "one \ufffd \ufffd password=[redacted]\n"
    assert laptop.finish(how="timed-out", exit_code=None, reason="Too long.").closed
    assert laptop.finish(stream("claude/full")).closed
    assert (laptop.run(run).state, laptop.run(run).reason) == ("timed-out", "Too long.")


def test_a_silent_runners_run_is_lost_is_not_repeated_and_yields_to_a_late_result(laptop, monkeypatch):
    run, rows = laptop.begin(), stream("claude/full")
    laptop.send(laptop.journal(rows[:10]))
    lapse(laptop, monkeypatch)
    assert (laptop.run(run).state, card(laptop.run(run)).state) == ("lost", "failed")
    held = laptop.ticket, laptop.sent, laptop.tick
    laptop.new_ticket()
    assert laptop.claim().run is None

    laptop.ticket, laptop.sent, laptop.tick = held
    laptop.finish(rows[10:])
    late = laptop.run(run)
    assert (late.state, late.reason, card(late).state) == ("ok", None, "ended")
    assert late.cost_usd == card(late).cost_usd == round(rows[-1]["total_cost_usd"], 9)
    with transaction() as db:
        assert "failure" not in [
            getattr(step, "kind", None) for step in account(db, session_row_id(db, late.session_id))
        ]


def test_a_runner_hears_of_a_cancel_even_one_that_came_while_it_was_lost(laptop, monkeypatch):
    laptop.begin("cancelled")
    assert not laptop.send().cancel
    with transaction() as db:
        jobs.cancel_job(db, "cancelled", laptop.now)
    assert laptop.send().cancel
    laptop.begin("deleted")
    lapse(laptop, monkeypatch)
    with transaction() as db:
        jobs.delete_job(db, "deleted", laptop.now)
    assert laptop.send().cancel
