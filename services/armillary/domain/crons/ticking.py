"""The tick's steps, in their order: runs that are over make way before slots are claimed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import structlog
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from armillary.domain.crons import asking, runs, slots
from armillary.domain.crons.models import JobRow, RunRow
from armillary.infra import bus
from armillary.infra.clock import now_ms
from armillary.infra.db import OUTAGES

log = structlog.get_logger()
_LOST = "Its runner stopped answering. If the result comes later, it will replace this."


def _locked(db: Session, *which: ColumnElement[bool]) -> Sequence[RunRow]:
    """One that is held is being seen to."""
    return db.scalars(select(RunRow).where(*which).order_by(RunRow.id).with_for_update(skip_locked=True)).all()


@contextmanager
def _apart(db: Session, job_id: str) -> Iterator[None]:
    """A fault in one job, such as a zone that this server no longer knows, must not stop the others."""
    try:
        with db.begin_nested():
            yield
    except OUTAGES:
        raise
    except Exception:
        log.exception("a job could not be advanced", job=job_id)


def _advance_asks(db: Session, state: str) -> None:
    for run in _locked(db, RunRow.kind == "ask", RunRow.state == state):
        with _apart(db, run.job_id):
            asking.advance(db, run, now_ms())


def collect_answers(db: Session) -> None:
    _advance_asks(db, "running")


def sweep_runs(db: Session) -> None:
    slots.lock_jobs(db)
    now = now_ms()
    for run in _locked(db, RunRow.state == "queued", RunRow.claim_by < now):
        if run.slot is not None and db.scalar(select(JobRow.catch_up).where(JobRow.id == run.job_id)):
            run.trigger, run.claim_by = "catch-up", None
            bus.announce(db, runs.TOPIC)
        else:
            slots.miss(db, run, now)
    for run in _locked(db, RunRow.kind == "agent", RunRow.state == "running", RunRow.leased_until < now):
        runs.finish(db, run, runs.Outcome("lost", _LOST), now)
    for run in _locked(db, RunRow.state == "checking"):
        runs.check_note(db, run, now)


def claim_slots(db: Session) -> None:
    slots.lock_jobs(db)
    now = now_ms()
    for job in slots.due_jobs(db, now):
        with _apart(db, job.id):
            if slots.claim_job(db, job, now):
                slots.follow_zone(db, job, now)


def put_questions(db: Session) -> None:
    _advance_asks(db, "queued")
