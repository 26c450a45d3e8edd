"""Ask jobs, with the test as the worker. No message reaches it, as after a flush of Redis."""

from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import text

from armillary.domain.ask import leases, queue
from armillary.domain.ask.schemas import Answer
from armillary.domain.crons import jobs
from armillary.domain.flows.listing import list_flows
from armillary.domain.health.heartbeat import NAME_PREFIX
from armillary.domain.needs.listing import gather
from armillary.domain.stats.activity import stats
from armillary.domain.stats.cost import cost
from armillary.infra.clock import now_ms
from armillary.infra.db import connect
from tests.support.crons import HOUR, MINUTE, do

UTC = ZoneInfo("UTC")


def answer(model, usd):
    details = {"sources": [], "citations": [], "unresolved": [], "truncated": False, "conversationId": None}
    usage = {"input": 1000, "output": 100}
    grounds = {"provider": "anthropic", "model": model, "passagesOnly": False, "scope": "vault"}
    return Answer(**grounds, **details, usage=usage, costUsd=usd, answer="All quiet. " * 300, html="")


def sql(statement):
    return do(lambda db: db.execute(text(statement)).all())


@pytest.fixture
def asked(desk, monkeypatch):
    """Starts a run, and gives its id and that of its question, which a worker has claimed."""
    monkeypatch.setattr(queue, "send", lambda _: None)
    desk.now = now_ms()

    def ask(**fields):
        desk.save(kind="ask", **fields)
        run = do(jobs.run_now, "job", desk.now)
        assert do(leases.claim, run.claim, "a worker").question == "Look."
        return run.id, run.claim

    with connect(application_name=NAME_PREFIX + "ask", autocommit=True) as beating:
        beating.execute("SELECT 1")
        yield ask


@pytest.mark.parametrize(("model", "usd"), [("claude-sonnet-4-5", 0.0045), ("local", 0.0), ("unpriced", None)])
def test_an_answer_is_kept_whole_and_is_one_session_whose_cost_counts_once(desk, asked, model, usd):
    run, question = asked()
    do(leases.renew, question, "All qu")
    assert desk.detail(run).output == "All qu"
    do(leases.finish, question, answer(model, usd))
    desk.tick()
    desk.tick()

    (ended,) = desk.runs()
    assert (ended.status, ended.output_tail, ended.cost_usd) == ("ok", "All quiet. " * 300, usd)
    assert sql("SELECT public_id, prompt_count, ended_at IS NOT NULL FROM sessions") == [(ended.session_id, 1, True)]
    assert ended.session_id in do(list_flows, 10, None).model_dump_json()
    total, of_ask = do(cost, 0, UTC), do(stats, 1, UTC).ask
    assert (total.cost_usd, total.usage.input, of_ask.cost_usd, of_ask.cost_complete) == (usd, 1000, None, True)
    assert sql("SELECT question, answer FROM asks") == [(None, None)]


def test_a_cancel_or_the_time_limit_stops_the_worker_and_keeps_what_was_written(desk, asked):
    for stop in (lambda: do(jobs.cancel_job, "job", desk.now), lambda: desk.tick(MINUTE)):
        desk.now += 1000
        _, question = asked(timeoutMs=MINUTE)
        do(leases.renew, question, "So far")
        stop()
        assert not do(leases.renew, question, "So far, so")
    assert [(run.state, run.output_tail) for run in desk.runs()] == [("cancelled", "So far"), ("timed-out", "So far")]


def test_a_providers_error_and_a_dead_worker_show_as_such(desk, asked):
    do(leases.fail, asked()[1], "Overloaded.")
    desk.tick(1000)
    asked()
    desk.tick()
    sql("UPDATE asks SET leased_until = now() - interval '1 s' RETURNING id")
    desk.tick(5000)
    assert desk.states() == ["failed", "running"]
    desk.tick(MINUTE)
    assert (desk.states(), desk.runs()[0].reason) == (["failed", "lost"], "Overloaded.")
    assert [need.kind for need in do(gather, desk.now) if need.kind != "service"] == ["cron"]


def test_with_no_worker_the_slot_waits_and_is_then_missed(desk, monkeypatch):
    # An earlier test's heartbeat may linger.
    monkeypatch.setattr("armillary.domain.ask.workers.live_workers", lambda _: 0)
    desk.save(kind="ask")
    desk.tick(HOUR)
    assert desk.states() == ["queued"]
    desk.tick(6 * MINUTE)
    assert [(run.state, run.reason) for run in desk.runs()] == [("missed", "No ask worker could take it.")]
