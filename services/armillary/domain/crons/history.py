"""Reads runs."""

from sqlalchemy import ColumnElement, Select, case, func, literal, select, true, tuple_
from sqlalchemy.orm import Session

from armillary.domain.ask.citations import draft_html
from armillary.domain.crons import asking
from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.crons.retention import TAIL
from armillary.domain.crons.schemas import OPEN, Run, RunDetail, RunPage, State
from armillary.domain.hosts.models import Host
from armillary.infra.errors import NotFoundError

NEWEST_FIRST = (RunRow.due_at.desc(), RunRow.id.desc())
ENDED = RunRow.state.not_in(OPEN)
_TAIL = case((RunRow.kind == "ask", RunRow.output), else_=func.right(RunRow.output, TAIL))


def _view(run: RunRow, tail: str, host: str | None) -> Run:
    ended, ok = run.state not in OPEN, run.state == "ok"
    began = run.due_at if run.started_at is None else run.started_at
    # One that never began took no time, however long it waited.
    ended_at = began if ended and run.started_at is None else run.ended_at
    return Run(
        id=run.id,
        job_id=run.job_id,
        status=("ok" if ok else "failed") if ended else None,
        state=run.state,
        reason=run.reason,
        trigger=run.trigger,
        due_at=run.due_at,
        slots=run.slots,
        last_due_at=run.last_due_at,
        started_at=began,
        ended_at=ended_at,
        ms=None if ended_at is None else ended_at - began,
        exit_code=(0 if ok else -1) if ended and run.exit_code is None else run.exit_code,
        output_tail=tail,
        cancel_requested=run.cancel_requested,
        host=host,
        session_id=run.session_id,
        cost_usd=run.cost_usd,
    )


def find_runs(db: Session, *which: ColumnElement[bool], limit: int | None = None) -> list[Run]:
    """Newest first."""
    query = select(RunRow, _TAIL, Host.name).outerjoin(Host, Host.id == RunRow.host_id).where(*which)
    return [_view(*row) for row in db.execute(query.order_by(*NEWEST_FIRST).limit(limit))]


def latest_of_each(count: int, *which: ColumnElement[bool]) -> Select[str, int, State, int | None, int | None, int]:
    """The last runs of every job, newest first: its id, and their id, state, start, end and slots."""
    its = select(RunRow.id, RunRow.state, RunRow.started_at, RunRow.ended_at, RunRow.slots, RunRow.due_at)
    last = its.where(RunRow.job_id == JobRow.id, *which).order_by(*NEWEST_FIRST).limit(count).lateral()
    query = select(JobRow.id, last.c.id, last.c.state, last.c.started_at, last.c.ended_at, last.c.slots)
    return query.join(last, true()).order_by(last.c.due_at.desc(), last.c.id.desc())


def past_runs(db: Session, job_id: str, limit: int, after: str | None) -> RunPage:
    which = [RunRow.job_id == job_id, ENDED]
    if after:
        which.append(tuple_(RunRow.due_at, RunRow.id) < tuple_(*(literal(int(part)) for part in after.split("."))))
    found = find_runs(db, *which, limit=limit + 1)
    page = found[:limit]
    return RunPage(runs=page, next=f"{page[-1].due_at}.{page[-1].id}" if len(found) > limit else None)


def run_detail(db: Session, job_id: str, run_id: int) -> RunDetail:
    run = db.get(RunRow, run_id)
    if run is None or run.job_id != job_id:
        raise NotFoundError(f"The job {job_id} has no run {run_id}.")
    (view,), task = find_runs(db, RunRow.id == run_id), run.task
    output = asking.draft(db, run) if (run.kind, run.state) == ("ask", "running") else run.output
    return RunDetail(
        **dict(view),
        name=task.name,
        kind=task.kind,
        prompt=task.prompt,
        cwd=task.cwd,
        expect=task.expect,
        output=output,
        html=draft_html(db, output) if run.kind == "ask" else None,
        output_dropped=max(0, run.output_size - len(run.output)),
    )
