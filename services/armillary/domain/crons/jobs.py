"""What the owner does with jobs: saving, deleting, running now and cancelling."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.crons import asking, runs, slots
from armillary.domain.crons.checking import checked
from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.crons.obstacles import NEEDS_A_HOST, no_runner
from armillary.domain.crons.runners.roster import runner_of
from armillary.domain.crons.schedules import parse
from armillary.domain.crons.schemas import ImportedJobs, Job
from armillary.domain.hosts.models import Host
from armillary.domain.orrerium.host import is_stand_in
from armillary.infra import bus
from armillary.infra.errors import ConflictError, InvalidInputError, NotFoundError

MAX_JOBS = 500


def _host_named(db: Session, name: str) -> Host:
    # One that never joined may be removed, and would take its jobs along.
    host = db.scalar(select(Host).where(Host.name == name, Host.joined_at.is_not(None)))
    if host is None:
        raise InvalidInputError(f'host is not valid: no host called "{name}" has joined. See the Hosts page.')
    return host


def _settled(db: Session, job_id: str, now: int) -> JobRow | None:
    """The job, locked, with a record for each slot that came under it as it is."""
    slots.lock_jobs(db)
    row = db.get(JobRow, job_id, populate_existing=True)
    while row and not slots.claim_job(db, row, now):
        pass
    return row


def _stop(db: Session, run: RunRow, reason: str, now: int) -> None:
    run.cancel_requested = True
    if run.state == "queued":
        runs.finish(db, run, runs.Outcome("cancelled", reason), now)
    elif run.kind == "ask":
        asking.advance(db, run, now)
    bus.announce(db, runs.TOPIC)


def save_job(db: Session, given: Job, now: int) -> JobRow:
    """Replaces the whole job of that id. A run under way goes on as it began, and one that waits follows the edit."""
    job = checked(given)
    host = _host_named(db, job.host) if job.host else None
    if job.enabled and host and is_stand_in(db, host.id):
        raise InvalidInputError(NEEDS_A_HOST)
    row = _settled(db, job.id, now)
    timing = (parse(row.schedule), row.slot_zone, row.enabled) if row else None
    if row is None and db.scalars(select(func.count(JobRow.id))).one() >= MAX_JOBS:
        raise ConflictError(f"There are {MAX_JOBS} jobs, which is the most. Delete one first.")
    if row and not row.demo and host and host.demo:
        raise InvalidInputError(f"host is not valid: {host.name} belongs to the demo, which would take the job along.")
    row = row or JobRow()
    for name, value in job.model_dump(by_alias=False, exclude={"host"}).items():
        setattr(row, name, value)
    row.host_id, row.demo = (host.id, host.demo) if host else (None, False)
    if timing != (parse(row.schedule), slots.zone_of(row), row.enabled):
        slots.plan(db, row, now)
    db.add(row)
    for run in slots.open_runs(db, row.id):
        if run.state == "queued" and (row.demo or (run.slot is not None and not row.enabled)):
            _stop(db, run, "The job was switched off before it began.", now)
        elif run.state == "queued":
            run.kind, run.host_id, run.snapshot = row.kind, row.host_id, slots.task_of(row).model_dump()
            if run.trigger == "catch-up" and not row.catch_up:
                slots.miss(db, run, now)
    bus.announce(db, runs.TOPIC)
    return row


def import_jobs(db: Session, jobs: list[Job], now: int) -> ImportedJobs:
    """All of them or none."""
    slots.lock_jobs(db)
    known, saved = set(db.scalars(select(JobRow.id))), list[str]()
    for number, job in enumerate(jobs, 1):
        try:
            job_id = save_job(db, job, now).id
            if job_id in saved:
                raise InvalidInputError(f"an earlier job in the file has the id {job_id} too.")
        except InvalidInputError as error:
            raise InvalidInputError(f'Job {number}, "{job.name}": {error} Nothing was imported.') from None
        saved.append(job_id)
    return ImportedJobs(
        added=[each for each in saved if each not in known], replaced=[each for each in saved if each in known]
    )


def cancel_job(db: Session, job_id: str, now: int, reason: str = "It was cancelled before it began.") -> None:
    """A runner learns of it as it renews its lease, so its run ends a little later."""
    slots.lock_jobs(db)
    under_way = slots.open_runs(db, job_id)
    if not under_way and db.get(JobRow, job_id) is None:
        raise _unknown(job_id)
    for run in under_way:
        _stop(db, run, reason, now)


def delete_job(db: Session, job_id: str, now: int) -> None:
    """Its runs stay, and one under way is cancelled."""
    if row := _settled(db, job_id, now):
        cancel_job(db, job_id, now, "The job was deleted before it began.")
        db.delete(row)
        bus.announce(db, runs.TOPIC)


def _unknown(job_id: str) -> NotFoundError:
    return NotFoundError(f"There is no job {job_id}. GET /api/crons lists them.")


def run_now(db: Session, job_id: str, now: int) -> RunRow | None:
    """None if it has a run already. A job that is switched off runs too."""
    slots.lock_jobs(db)
    row = db.get(JobRow, job_id)
    if row is None:
        raise _unknown(job_id)
    if is_stand_in(db, row.host_id):
        raise InvalidInputError(NEEDS_A_HOST)
    if slots.open_runs(db, job_id):
        return None
    run = slots.new_run(row, "manual", now)
    if run.kind == "agent" and not run.demo and runner_of(db, run.host_id, now) is None:
        slots.pass_over(db, run, "missed", no_runner(row), now)
    else:
        slots.queue(db, run, now)
    db.flush()
    if run.kind == "ask":
        asking.advance(db, run, now)
    return run
