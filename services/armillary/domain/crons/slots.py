"""Turns due slots into runs, and accounts for those that cannot run."""

from collections.abc import Sequence
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.crons.runs import TOPIC
from armillary.domain.crons.schedules import MINUTE, Cron, parse, slots_after, slots_from
from armillary.domain.crons.schemas import Ending, Expectations, Task, Trigger
from armillary.infra import bus
from armillary.infra.db import Lock
from armillary.infra.settings import get_settings

GRACE_MS = 5 * MINUTE
"""How late a slot may be claimed, and how long its run then waits to be taken."""
MANUAL_GRACE_MS = MINUTE
KEPT_APART = 20
"""Slots in a row that did not run for one reason each get a row up to this many. The last then takes in the rest."""
SLOTS_AT_ONCE = 20_000

SERVER_AWAY = "The server was not running at that time."
OVERLAP = "The run before it had not ended."
ONLY_A_DEMO = "This job belongs to the demo, which runs nothing."


def lock_jobs(db: Session) -> None:
    """Whoever changes a job or makes a run holds this, and takes it before the lock on any run."""
    db.execute(select(func.pg_advisory_xact_lock(Lock.CRONS.value)))


def zone_of(job: JobRow) -> str:
    return job.timezone or get_settings().timezone


def task_of(job: JobRow) -> Task:
    return Task(
        name=job.name,
        kind=job.kind,
        agent=job.agent,
        prompt=job.prompt,
        cwd=job.cwd,
        timeout_ms=job.timeout_ms,
        expect=Expectations(**job.expect),
        schedule=job.schedule,
        timezone=job.slot_zone,
    )


def new_run(job: JobRow, trigger: Trigger, due_at: int) -> RunRow:
    return RunRow(
        job_id=job.id,
        slot=None if trigger == "manual" else due_at,
        due_at=due_at,
        slots=1,
        last_due_at=due_at,
        trigger=trigger,
        kind=job.kind,
        host_id=job.host_id,
        snapshot=task_of(job).model_dump(),
        demo=job.demo,
        state="queued",
    )


def open_runs(db: Session, job_id: str) -> Sequence[RunRow]:
    """Locked. There are two only if one that was taken for lost has come back."""
    query = select(RunRow).where(RunRow.job_id == job_id, RunRow.state.in_(("queued", "running")))
    return db.scalars(query.order_by(RunRow.id).with_for_update().execution_options(populate_existing=True)).all()


def plan(db: Session, job: JobRow, now: int) -> None:
    """Starts the job's slots afresh. None comes twice, even if the clock was set back."""
    recorded = select(RunRow.last_due_at).where(RunRow.job_id == job.id, RunRow.slot.is_not(None))
    after = max(now, db.scalar(recorded.order_by(RunRow.slot.desc()).limit(1)) or 0)
    job.slot_zone = zone_of(job)
    job.next_slot = next(slots_after(parse(job.schedule), ZoneInfo(job.slot_zone), after)) if job.enabled else None


def _stretch_before(db: Session, run: RunRow, state: Ending, reason: str) -> RunRow | None:
    """The row that takes this slot in, if enough before it went the same way."""
    if run.slot is None:
        return None
    query = select(RunRow).where(RunRow.job_id == run.job_id, RunRow.slot < run.slot)
    before = db.scalars(query.order_by(RunRow.slot.desc()).limit(KEPT_APART)).all()
    if [(each.state, each.reason, each.started_at) for each in before] != [(state, reason, None)] * KEPT_APART:
        return None
    last, task = before[0], run.task
    follows = next(slots_after(parse(task.schedule), ZoneInfo(task.timezone), last.last_due_at)) == run.slot
    return last if follows and (last.snapshot, last.host_id) == (run.snapshot, run.host_id) else None


def pass_over(db: Session, run: RunRow, state: Ending, reason: str, now: int) -> RunRow:
    """Ends a run that nobody took. Returns the row that now stands for it."""
    bus.announce(db, TOPIC)
    if stretch := _stretch_before(db, run, state, reason):
        stretch.slots, stretch.last_due_at, stretch.ended_at = stretch.slots + 1, run.last_due_at, now
        if run in db:
            db.delete(run)
        return stretch
    run.state, run.reason, run.ended_at = state, reason, now
    db.add(run)
    return run


def miss(db: Session, run: RunRow, now: int) -> None:
    """For a queued run whose time is up."""
    if run.kind == "ask":
        reason = "No ask worker could take it."
    elif run.host_id is None:
        reason = "The server's own runner was not there to take it."
    else:
        reason = "Its host was away, or its runner was not running."
    pass_over(db, run, "missed", reason, now)


def _account_for(db: Session, job: JobRow, slots: list[int], now: int) -> None:
    for done, slot in enumerate(slots, 1):
        row = pass_over(db, new_run(job, "schedule", slot), "missed", SERVER_AWAY, now)
        if row.slots > 1:
            row.slots, row.last_due_at = row.slots + len(slots) - done, slots[-1]
            return


def queue(db: Session, run: RunRow, now: int) -> None:
    if run.demo:
        pass_over(db, run, "skipped", ONLY_A_DEMO, now)
        return
    patience = {"schedule": now + GRACE_MS, "manual": now + MANUAL_GRACE_MS, "catch-up": None}
    run.claim_by = patience[run.trigger]
    db.add(run)
    bus.announce(db, TOPIC)


def claim_job(db: Session, job: JobRow, now: int) -> bool:
    """Gives each due slot its record. False if so many were due that more remain. Hold `lock_jobs`."""
    if job.next_slot is None or job.next_slot > now:
        return True
    schedule, zone = parse(job.schedule), ZoneInfo(job.slot_zone)
    due = list(islice(takewhile(lambda slot: slot <= now, slots_from(schedule, zone, job.next_slot)), SLOTS_AT_ONCE))
    job.next_slot = next(slots_after(schedule, zone, due[-1]))
    busy = False
    for run in open_runs(db, job.id):
        # An earlier slot that is still waiting gives way, so a host that wakes has one run to do.
        if run.state == "queued" and run.slot is not None:
            miss(db, run, now)
        else:
            busy = True
    late = now - due[-1] > GRACE_MS
    if job.next_slot <= now or (late and not job.catch_up):
        _account_for(db, job, due, now)
        return job.next_slot > now
    _account_for(db, job, due[:-1], now)
    run = new_run(job, "catch-up" if late else "schedule", due[-1])
    if busy:
        pass_over(db, run, "skipped", OVERLAP, now)
    else:
        queue(db, run, now)
    return True


def due_jobs(db: Session, now: int) -> Sequence[JobRow]:
    """And those that follow the server's zone, if that has changed."""
    moved = JobRow.timezone.is_(None) & (JobRow.slot_zone != get_settings().timezone)
    return db.scalars(select(JobRow).where((JobRow.next_slot <= now) | moved).order_by(JobRow.id)).all()


def follow_zone(db: Session, job: JobRow, now: int) -> None:
    if job.slot_zone != zone_of(job):
        job.slot_zone = zone_of(job)
        if isinstance(parse(job.schedule), Cron):
            plan(db, job, now)
        bus.announce(db, TOPIC)
