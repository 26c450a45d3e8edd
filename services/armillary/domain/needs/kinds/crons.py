"""A job whose last run failed or was missed, until one succeeds or the person has seen it."""

from collections.abc import Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.crons.history import latest_of_each
from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.crons.schemas import FAULTS
from armillary.domain.hosts.models import Host
from armillary.domain.needs.kind import HOUR, MINUTE, Kind
from armillary.domain.needs.schemas import Need
from armillary.domain.orrerium.host import STAND_IN

DAY = 24 * HOUR
LISTED_FOR = 14 * DAY
_WORDS = {"failed": "failed", "timed-out": "timed out", "lost": "was lost", "missed": "was missed"}


def _find(db: Session, now: int) -> Iterator[Need]:
    judged = db.execute(latest_of_each(1, RunRow.state.in_(("ok", *FAULTS))))
    faulty = [run_id for _, run_id, state, *_ in judged if state != "ok"]
    if not faulty:
        return
    lately = RunRow.due_at > now - 60 * DAY
    last_ok = {job_id: run_id for job_id, run_id, *_ in db.execute(latest_of_each(1, lately, RunRow.state == "ok"))}
    query = select(RunRow, JobRow.name, Host.name).join(JobRow, JobRow.id == RunRow.job_id)
    query = query.outerjoin(Host, Host.id == RunRow.host_id).where(RunRow.id.in_(faulty))
    query = query.where(RunRow.ended_at > now - LISTED_FOR, JobRow.enabled | (RunRow.trigger == "manual"))
    query = query.where(func.coalesce(RunRow.host_id != STAND_IN, True))
    for run, name, host in db.execute(query.order_by(RunRow.ended_at.desc(), RunRow.id)):
        # A job that fails every minute is one occasion a day, and one that recovers and fails again is a new one.
        occasion = run.id if run.trigger == "manual" else f"{last_ok.get(run.job_id)}:{run.last_due_at // DAY}"
        yield Need(
            id=f"cron:{run.job_id}:{run.state}:{occasion}",
            kind="cron",
            title=f"{name} {_WORDS[run.state]}",
            detail=run.reason and run.reason.replace("`", ""),
            host=host,
            link=f"#/crons/{run.job_id}?run={run.id}",
            since=run.ended_at,
            demo=run.demo,
        )


# After the server restarts, a run is lost only until its runner is heard again.
CRON = Kind("cron", _find, grace=MINUTE)
