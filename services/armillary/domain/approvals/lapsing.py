"""When a request stops being answerable with no decision."""

from sqlalchemy import exists, select, update
from sqlalchemy.orm import Session

from armillary.domain.access.models import Token
from armillary.domain.approvals.models import ApprovalRow
from armillary.domain.approvals.schemas import Outcome
from armillary.domain.sessions.derive import STATE
from armillary.domain.sessions.models import EventRow, SessionRow
from armillary.infra.bus import announce
from armillary.infra.clock import now_ms
from armillary_companion.waiting.approval import OUTAGE_SECONDS

TOPIC = "approvals"
LEASE_MS = OUTAGE_SECONDS * 1000
ORPHAN_MS = 3_600_000


def close(db: Session, row: ApprovalRow, outcome: Outcome, now: int) -> None:
    row.outcome, row.closed_at = outcome, now
    announce(db, TOPIC)


def _link(db: Session, row: ApprovalRow) -> None:
    own = select(EventRow.session_id, EventRow.at).where(
        EventRow.host_id == row.host_id, EventRow.event_id == row.event_id
    )
    if row.session_id is None and (event := db.execute(own).first()):
        row.session_id, row.event_at = event
        announce(db, TOPIC)


def _was_answered(db: Session, row: ApprovalRow) -> bool:
    """Claude Code leaves the hook running when its own prompt is answered. Only the session's events tell."""
    state = row.session_id and db.scalar(select(SessionRow.state).where(SessionRow.id == row.session_id))
    return isinstance(state, str) and all(row.event_at not in ask.raised_at for ask in STATE.validate_json(state).asks)


def review(db: Session, row: ApprovalRow, now: int) -> None:
    """Closes the request if its time is up, its hook has gone or it was answered on the host. Lock it first."""
    _link(db, row)
    if row.outcome is not None:
        return
    if now >= row.expires_at:
        close(db, row, "expired", now)
    elif now - row.heard_at > LEASE_MS or not db.scalar(select(exists().where(Token.host_id == row.host_id))):
        close(db, row, "abandoned", now)
    elif _was_answered(db, row):
        close(db, row, "answered", now)


def sweep_approvals(db: Session) -> None:
    """Also links those that closed before their event came, so that they go when their session is deleted."""
    now = now_ms()
    came = exists().where(EventRow.host_id == ApprovalRow.host_id, EventRow.event_id == ApprovalRow.event_id)
    for which in (ApprovalRow.outcome.is_(None), ApprovalRow.session_id.is_(None) & came):
        for row in db.scalars(select(ApprovalRow).where(which).with_for_update(skip_locked=True)).all():
            review(db, row, now)
    # One that never finds its session may be of a deleted one. Its decision stays on record, and its words go.
    orphaned = (
        ApprovalRow.session_id.is_(None) & (ApprovalRow.closed_at < now - ORPHAN_MS) & (ApprovalRow.input != "{}")
    )
    db.execute(update(ApprovalRow).where(orphaned).values(input="{}", summary="", cwd=None))
