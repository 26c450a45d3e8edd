"""Keeps a frequent job from filling the disk and the board. Successes never push out failures."""

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from armillary.domain.crons.models import RunRow
from armillary.domain.crons.schedules import MINUTE
from armillary.domain.crons.schemas import OPEN
from armillary.domain.sessions.derived_rows import TOPIC
from armillary.domain.sessions.models import SessionRow
from armillary.infra import bus
from armillary.infra.clock import now_ms

TAIL = 2000
KEPT_WHOLE = 100
ON_THE_BOARD = 10
_LOOKED_AT = 20
"""More than one, as a run that is locked now is left for the next time."""


def trim_older(db: Session, run: RunRow) -> None:
    """Cuts to their tails the outputs of the job's older runs that ended as this one did. Answers stay whole."""
    if run.kind != "agent" or run.state in OPEN:
        return
    alike = select(RunRow.id).where(RunRow.job_id == run.job_id, RunRow.kind == "agent", RunRow.state == run.state)
    older = alike.order_by(RunRow.due_at.desc(), RunRow.id.desc()).offset(KEPT_WHOLE).limit(_LOOKED_AT)
    long = select(RunRow.id).where(RunRow.id.in_(older), func.length(RunRow.output) > TAIL)
    if ids := db.scalars(long.with_for_update(skip_locked=True)).all():
        db.execute(update(RunRow).where(RunRow.id.in_(ids)).values(output=func.right(RunRow.output, TAIL)))


def clear_board(db: Session) -> None:
    """A late transcript or a rebuild lists a session again, and the next tick takes it off again."""
    now = now_ms()
    newest_first = (RunRow.due_at.desc(), RunRow.id.desc())
    place = func.row_number().over(partition_by=(RunRow.job_id, RunRow.state == "ok"), order_by=newest_first)
    listed = select(SessionRow.id, place.label("place")).join(RunRow, RunRow.session_id == SessionRow.public_id)
    # One that was heard from after its run is now a person's own.
    over = RunRow.state.not_in(OPEN) & (SessionRow.last_seen <= RunRow.ended_at + MINUTE)
    ranked = listed.where(SessionRow.listed_until >= now, SessionRow.is_run, over).subquery()
    surplus = select(SessionRow.id).where(SessionRow.id.in_(select(ranked.c.id).where(ranked.c.place > ON_THE_BOARD)))
    if ids := list(db.scalars(surplus.limit(5_000).with_for_update(skip_locked=True, key_share=True))):
        db.execute(update(SessionRow).where(SessionRow.id.in_(ids)).values(listed_until=now - 1, changes_at=None))
        bus.announce(db, TOPIC, ids)
