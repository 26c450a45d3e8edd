"""A session that waits at its own terminal for a permission or an answer."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.approvals.deciding import state_of
from armillary.domain.approvals.lapsing import LEASE_MS
from armillary.domain.approvals.models import ApprovalRow
from armillary.domain.needs.kind import SECOND, Kind
from armillary.domain.needs.kinds.approvals import need_id
from armillary.domain.needs.schemas import Need
from armillary.domain.needs.sessions import Found, sessions_in
from armillary.domain.sessions.fold.view import UNATTENDED_AFTER
from armillary.domain.sessions.models import EventRow, SessionRow

Requests = dict[tuple[int | None, int | None], ApprovalRow]


def _requests(db: Session, sessions: list[Found]) -> Requests:
    """By session and the time of the event that asked."""
    asked = [at for session in sessions for ask in session.state.asks for at in ask.raised_at]
    if not asked:
        return {}
    linked = select(ApprovalRow).where(
        ApprovalRow.session_id.in_([session.id for session in sessions]), ApprovalRow.event_at.in_(asked)
    )
    # A request is linked at its hook's next poll. Until then it would be listed twice.
    fresh = (
        select(ApprovalRow, EventRow.session_id, EventRow.at)
        .join(EventRow, (EventRow.host_id == ApprovalRow.host_id) & (EventRow.event_id == ApprovalRow.event_id))
        .where(ApprovalRow.outcome.is_(None))
    )
    requests: Requests = {(session, at): row for row, session, at in db.execute(fresh)}
    return requests | {(row.session_id, row.event_at): row for row in db.scalars(linked)}


def _is_in_hand(request: ApprovalRow, now: int) -> bool:
    """No event marks an approval, so a session reads as blocked until the call that was allowed has ended."""
    if request.outcome in ("allowed", "denied"):
        return request.delivered_at is not None or now - request.heard_at <= LEASE_MS
    return state_of(request, now) == "waiting"


def _need(session: Found, requests: Requests, now: int) -> Need | None:
    for ask in session.state.asks:
        own = [requests[session.id, at] for at in ask.raised_at if (session.id, at) in requests]
        left = [request for request in own if not _is_in_hand(request, now)]
        if left or not own:
            since = ask.raised_at[0] if ask.raised_at else session.state.started_at
            # A request that fell back to the terminal is the same occasion: it stays dismissed, and is not sent again.
            occasion = need_id(left[0].id) if left else f"blocked:{session.id}:{since}"
            return session.need(occasion, "blocked", "is waiting for you", ask.text, since)
    return None


def _find(db: Session, now: int) -> list[Need]:
    sessions = sessions_in(db, "blocked", now, SessionRow.last_seen >= now - UNATTENDED_AFTER)
    requests = _requests(db, sessions)
    needs = [need for session in sessions if (need := _need(session, requests, now))]
    return sorted(needs, key=lambda need: need.since or 0)


BLOCKED = Kind("blocked", _find, grace=20 * SECOND)
