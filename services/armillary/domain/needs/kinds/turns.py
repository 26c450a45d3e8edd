"""A turn that finished or failed, until the person has seen it or the session goes on."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from armillary.domain.needs.kind import HOUR, MINUTE, SECOND, Kind
from armillary.domain.needs.schemas import Need
from armillary.domain.needs.sessions import Found, sessions_in
from armillary.domain.sessions.models import SessionRow

LISTED_FOR = 24 * HOUR


def _turns(db: Session, phase: str, now: int) -> Iterator[tuple[str, Found]]:
    # A host's clock may be a little ahead, and nothing would announce the moment that ours caught up.
    for session in sessions_in(db, phase, now, SessionRow.phase_since.between(now - LISTED_FOR, now + 5 * SECOND)):
        yield f"{phase}:{session.id}:{session.state.turn_ended_at}", session


def _failed(db: Session, now: int) -> Iterator[Need]:
    for need_id, session in _turns(db, "failed", now):
        state = session.state
        yield session.need(need_id, "failed", "failed", state.failure or state.prompt, state.turn_ended_at)


def _finished(db: Session, now: int) -> Iterator[Need]:
    for need_id, session in _turns(db, "finished", now):
        yield session.need(need_id, "finished", "finished its turn", session.state.prompt, session.state.turn_ended_at)


FAILED = Kind("failed", _failed, grace=20 * SECOND)
FINISHED = Kind("finished", _finished, grace=MINUTE)
