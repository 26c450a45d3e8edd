"""Ends what was under way when a backup was made. All of it has had its turn since, and must not have another."""

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from armillary.domain.access.models import SignInCode
from armillary.domain.approvals.models import ApprovalRow
from armillary.domain.ask.models import AskRow
from armillary.domain.ask.queue import close_all
from armillary.domain.backups.models import NightlyRow
from armillary.domain.crons import runs, slots
from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.hosts.contact import renew_epoch
from armillary.domain.hosts.models import JoinCode

_WAITING = runs.Outcome("cancelled", "It was waiting when the backup was made, and may have run before the restore.")
_RUNNING = runs.Outcome("lost", "It was under way when the backup was made, and its result is not in it.")


def settle(db: Session, now: int) -> None:
    # A running `ask` job is left to the tick, which finds its question closed and ends its session too.
    under_way = (RunRow.state == "queued") | ((RunRow.state == "running") & (RunRow.kind == "agent"))
    for run in db.scalars(select(RunRow).where(under_way)).all():
        runs.finish(db, run, _WAITING if run.state == "queued" else _RUNNING, now)
    # The slots since the backup were not missed, and a catch-up would run one twice.
    for job in db.scalars(select(JobRow).where(JobRow.next_slot <= now)).all():
        slots.plan(db, job, now)
    close_all(db, AskRow.state.in_(("queued", "running", "lost")))
    db.execute(update(ApprovalRow).where(ApprovalRow.outcome.is_(None)).values(outcome="abandoned", closed_at=now))
    # Each is good for one use, which it may have had.
    db.execute(delete(SignInCode))
    db.execute(delete(JoinCode))
    db.execute(delete(NightlyRow).where(NightlyRow.ended_at.is_(None)))
    renew_epoch(db)
