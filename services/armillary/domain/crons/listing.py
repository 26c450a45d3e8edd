"""Reads jobs."""

from collections import defaultdict
from itertools import islice
from zoneinfo import ZoneInfo

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.crons.checking import zone_name
from armillary.domain.crons.history import ENDED, find_runs, latest_of_each
from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.crons.obstacles import obstacles
from armillary.domain.crons.schedules import describe, parse, slots_after
from armillary.domain.crons.schemas import (
    OPEN,
    Job,
    JobFile,
    JobList,
    JobView,
    SavedJob,
    SchedulePreview,
    State,
    StoredJob,
)
from armillary.domain.hosts.models import Host
from armillary.infra.settings import get_settings

RECENT = 14
PREVIEWED = 5
_GOES_WITH_THE_DEMO = "Its host belongs to the demo, so it runs nothing and is removed with the demo."
_JOBS = select(JobRow, Host.name).outerjoin(Host).order_by(func.lower(JobRow.name), JobRow.id)


def _stored(row: JobRow, host: str | None) -> StoredJob:
    return StoredJob(host=host, **{name: getattr(row, name) for name in StoredJob.model_fields if name != "host"})


def saved_job(db: Session, job_id: str) -> SavedJob:
    row, host = db.execute(_JOBS.where(JobRow.id == job_id)).one()
    warning = _GOES_WITH_THE_DEMO if row.demo else obstacles(db, [row])[job_id]
    return SavedJob(job=_stored(row, host), warning=warning)


def list_jobs(db: Session) -> JobList:
    rows = db.execute(_JOBS).all()
    recent = defaultdict[str, list[State]](list)
    for job_id, _, state, *_ in db.execute(latest_of_each(RECENT, ENDED)):
        recent[job_id].insert(0, state)
    # The slots that a long run overlapped are newer than it, and must not hide how it ended.
    last_ids = [row[1] for row in db.execute(latest_of_each(1, ENDED, RunRow.state != "skipped"))]
    last = {run.job_id: run for run in find_runs(db, RunRow.id.in_(last_ids))}
    current = {run.job_id: run for run in reversed(find_runs(db, RunRow.state.in_(OPEN)))}
    warnings = obstacles(db, [row for row, _ in rows])
    jobs = [
        JobView(
            **dict(_stored(row, host)),
            running=row.id in current and current[row.id].state != "checking",
            next_run=row.next_slot,
            last_run=last.get(row.id),
            current_run=current.get(row.id),
            recent=recent[row.id],
            description=describe(parse(row.schedule)),
            warning=warnings.get(row.id),
        )
        for row, host in rows
    ]
    return JobList(jobs=jobs, timezone=get_settings().timezone)


def export_jobs(db: Session) -> JobFile:
    return JobFile(jobs=[Job(**dict(_stored(row, host))) for row, host in db.execute(_JOBS.where(~JobRow.demo))])


def preview(schedule: str, timezone: str | None, now: int) -> SchedulePreview:
    parsed, zone = parse(schedule), zone_name(timezone) if timezone else get_settings().timezone
    coming = list(islice(slots_after(parsed, ZoneInfo(zone), now), PREVIEWED))
    return SchedulePreview(description=describe(parsed), timezone=zone, next_runs=coming)
