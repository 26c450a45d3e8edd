"""Jobs and their runs."""

import asyncio
from contextlib import suppress
from datetime import date
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Path, Query, Request

from armillary.domain.crons import asking, calendar, history, jobs, listing
from armillary.domain.crons.models import RunRow
from armillary.domain.crons.runners.roster import Runner, list_runners
from armillary.domain.crons.runs import lock_run
from armillary.domain.crons.schemas import (
    AlreadyRunning,
    Calendar,
    ImportedJobs,
    Job,
    JobFile,
    JobList,
    Run,
    RunDetail,
    RunPage,
    SavedJob,
    SchedulePreview,
    StartedRun,
)
from armillary.domain.stats.calendar import zone_named
from armillary.infra.clock import now_ms
from armillary.infra.db import OUTAGES, transaction
from armillary.infra.schema import ApiModel

router = APIRouter(prefix="/api/crons", tags=["crons"])
LOOK_SECONDS = 0.3
JobId = Annotated[str, Path(alias="id")]


class RunnerList(ApiModel):
    runners: list[Runner]


@router.get("")
def crons() -> JobList:
    with transaction(snapshot=True) as db:
        return listing.list_jobs(db)


@router.post("")
def save_cron(job: Job) -> SavedJob:
    """Replaces the whole job of that id."""
    with transaction() as db:
        return listing.saved_job(db, jobs.save_job(db, job, now_ms()).id)


@router.get("/preview")
def preview_schedule(schedule: Annotated[str, Query(max_length=1000)], timezone: str | None = None) -> SchedulePreview:
    return listing.preview(schedule, timezone, now_ms())


@router.get("/calendar")
def cron_calendar(
    start: Annotated[date, Query(ge=date(2000, 1, 1), le=date(2200, 1, 1))], timezone: str = "UTC"
) -> Calendar:
    """Seven days from `start`."""
    with transaction(snapshot=True) as db:
        return calendar.week(db, start, zone_named(timezone))


@router.get("/runners")
def cron_runners() -> RunnerList:
    """The hosts that run jobs, and what each allows."""
    with transaction() as db:
        return RunnerList(runners=list_runners(db, now_ms()))


@router.get("/export")
def export_crons() -> JobFile:
    with transaction() as db:
        return listing.export_jobs(db)


@router.post("/import")
def import_crons(file: JobFile) -> ImportedJobs:
    """Adds the jobs, and replaces those of the same id. If one is refused, none is saved."""
    with transaction() as db:
        return jobs.import_jobs(db, file.jobs, now_ms())


@router.delete("/{id}")
def delete_cron(job_id: JobId) -> JobList:
    """Cancels a run under way. Past runs stay."""
    with transaction() as db:
        jobs.delete_job(db, job_id, now_ms())
        return listing.list_jobs(db)


def _start(job_id: str) -> Run | None:
    with transaction() as db:
        run = jobs.run_now(db, job_id, now_ms())
        return history.find_runs(db, RunRow.id == run.id)[0] if run else None


def _look_in(run_id: int) -> Run:
    with transaction() as db:
        run = lock_run(db, run_id)
        # The next tick would do the same, a few seconds later.
        if run.kind == "ask":
            asking.advance(db, run, now_ms())
        return history.find_runs(db, RunRow.id == run_id)[0]


@router.post("/{id}/run")
async def run_cron(job_id: JobId, request: Request, wait: bool = True) -> StartedRun | AlreadyRunning:
    """Answers when the run has ended, or at once with `wait=false`. Hanging up does not cancel it."""
    run = await to_thread.run_sync(_start, job_id)
    if run is None:
        return AlreadyRunning()
    while wait and run.status is None and not await request.is_disconnected():
        await asyncio.sleep(LOOK_SECONDS)
        with suppress(*OUTAGES):
            run = await to_thread.run_sync(_look_in, run.id)
    return StartedRun(record=run)


@router.post("/{id}/cancel", status_code=204)
def cancel_cron(job_id: JobId) -> None:
    """Stops the run that is queued or under way, if there is one."""
    with transaction() as db:
        jobs.cancel_job(db, job_id, now_ms())


@router.get("/{id}/runs")
def cron_runs(
    job_id: JobId,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    after: Annotated[str | None, Query(pattern=r"^[0-9]{1,15}\.[0-9]{1,15}$")] = None,
) -> RunPage:
    """Those that have ended, newest first."""
    with transaction() as db:
        return history.past_runs(db, job_id, limit, after)


@router.get("/{id}/runs/{runId}")
def cron_run(job_id: JobId, run_id: Annotated[int, Path(alias="runId", ge=1, lt=2**63)]) -> RunDetail:
    with transaction(snapshot=True) as db:
        return history.run_detail(db, job_id, run_id)
