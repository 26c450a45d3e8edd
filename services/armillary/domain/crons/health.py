"""How each job's last runs went, for Stats."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.crons.history import latest_of_each
from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.crons.schemas import FAULTS
from armillary.domain.stats.schemas import CronHealth

JUDGED = 50


def cron_health(db: Session) -> list[CronHealth]:
    """A run that was cancelled or skipped says nothing of its job, and is left out."""
    jobs = db.scalars(select(JobRow).order_by(func.lower(JobRow.name), JobRow.id)).all()
    rows = db.execute(latest_of_each(JUDGED, RunRow.state.in_(("ok", *FAULTS)))).all()
    health = []
    for job in jobs:
        runs = [run for run in rows if run[0] == job.id for _ in range(min(run.slots, JUDGED))][:JUDGED]
        ok = sum(run.state == "ok" for run in runs)
        spans = [run.ended_at - run.started_at for run in runs if run.started_at is not None and run.state != "lost"]
        health.append(
            CronHealth(
                id=job.id,
                name=job.name,
                enabled=job.enabled,
                runs=len(runs),
                ok=ok,
                failed=len(runs) - ok,
                avg_ms=round(sum(spans) / len(spans)) if spans else 0,
                last_status=("ok" if runs[0].state == "ok" else "failed") if runs else None,
                last_at=(runs[0].started_at or runs[0].ended_at) if runs else None,
            )
        )
    return health
