"""The life of a question's row, with the clock moved by hand."""

import pytest
from sqlalchemy import text

from armillary.domain.ask import leases, queue
from armillary.domain.ask.schemas import Answer, Recipient
from armillary.domain.ask.workers import ask_status, report_recipient
from armillary.domain.health.heartbeat import NAME_PREFIX
from armillary.domain.prices.schemas import Usage
from armillary.infra.db import connect, transaction
from armillary.infra.errors import UnavailableError

ANSWER = Answer(
    provider="openai",
    model="mock",
    passagesOnly=False,
    scope="vault",
    sources=[],
    citations=[],
    unresolved=[],
    truncated=False,
    usage=Usage(input=7),
    costUsd=0.5,
    answer="Yes.",
    html="<p>Yes.</p>",
    conversationId=None,
)


def do(step, *arguments, **options):
    with transaction() as db:
        return step(db, *arguments, **options)


def sql(statement):
    with transaction() as db:
        result = db.execute(text(statement))
        return result.all() if result.returns_rows else None


@pytest.fixture
def sent(database, monkeypatch):
    """The ids sent to a worker that shows a heartbeat and takes nothing."""
    ids = []
    monkeypatch.setattr(queue, "send", ids.append)
    monkeypatch.setattr(leases, "send", ids.append)
    with connect(application_name=NAME_PREFIX + "ask", autocommit=True) as beating:
        beating.execute("SELECT 1")
        yield ids


def test_without_a_worker_a_question_is_refused_and_no_recipient_is_named(database):
    do(report_recipient, Recipient(provider="none", label="No model", model=None, host=None, problem=None))
    assert do(ask_status).recipient is None
    with pytest.raises(UnavailableError, match="No ask worker"):
        do(queue.submit, "a", "Why?", [], awaited=True)


def test_a_full_queue_refuses(sent, monkeypatch):
    monkeypatch.setattr(queue, "MAX_WAITING", 1)
    do(queue.submit, "a", "Why?", [], awaited=True)
    with pytest.raises(UnavailableError, match="queue is full"):
        do(queue.submit, "b", "Why?", [], awaited=True)
    assert sent == ["a"]


def test_the_sweeper_sends_again_only_what_is_unclaimed_and_still_wanted(sent):
    for name in ("unclaimed", "claimed", "cancelled", "abandoned"):
        do(queue.submit, name, "Why?", [], awaited=True)
    assert do(leases.claim, "claimed", "one").question == "Why?"
    do(queue.close, "cancelled")
    sql("UPDATE asks SET awaited_until = now() - interval '1 s' WHERE id = 'abandoned'")
    assert [do(leases.claim, name, "two") for name in ("claimed", "cancelled", "abandoned")] == [None] * 3
    sql("UPDATE asks SET sent_at = now() - interval '1 h'")
    do(leases.sweep_asks)
    assert sent[4:] == ["unclaimed"]
    assert sql("SELECT state, question FROM asks WHERE id = 'abandoned'") == [("cancelled", None)]


def test_a_late_answer_replaces_the_mark_of_a_lost_lease_and_closing_keeps_only_its_cost(sent):
    do(queue.submit, "a", "Why?", [], awaited=False)
    do(leases.claim, "a", "one")
    sql("UPDATE asks SET leased_until = now() - interval '1 s'")
    assert do(queue.look_in, "a").state == "lost"
    do(leases.sweep_asks)
    assert sql("SELECT state, awaited_until FROM asks") == [("lost", None)]
    do(leases.finish, "a", ANSWER)
    assert do(queue.look_in, "a").answer == ANSWER
    do(queue.close, "a")
    assert sql("SELECT state, cost_usd, question, history, draft, answer FROM asks") == [("done", 0.5, *[None] * 4)]


def test_a_worker_learns_that_the_asker_has_gone(sent):
    for name in ("closed", "silent"):
        do(queue.submit, name, "Why?", [], awaited=True)
        do(leases.claim, name, "one")
        assert do(leases.renew, name, "So far")
    do(queue.close, "closed")
    sql("UPDATE asks SET awaited_until = now() - interval '1 s' WHERE id = 'silent'")
    assert [do(leases.renew, name, "More") for name in ("closed", "silent")] == [False, False]
    do(leases.finish, "closed", ANSWER)
    assert do(queue.look_in, "closed").answer is None
