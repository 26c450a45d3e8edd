"""Derives stored sessions again from their events, so that a mended dialect mends history."""

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from armillary.domain.sessions.derive import replay
from armillary.domain.sessions.derived_rows import save
from armillary.domain.sessions.fold.state import VERSION
from armillary.domain.sessions.models import SessionRow
from armillary.domain.sessions.store import lock_hosts

OUTDATED = 0
_IS_OUTDATED = SessionRow.fold_version < VERSION
_AT_ONCE = 25


def mark_all_outdated(db: Session) -> None:
    lock_hosts(db, db.scalars(select(SessionRow.host_id).distinct()))
    db.execute(update(SessionRow).values(fold_version=OUTDATED))


def count_outdated(db: Session) -> int:
    return db.scalar(select(func.count()).where(_IS_OUTDATED)) or 0


def rebuild_some(db: Session) -> None:
    """A few of one host's outdated sessions, the latest first: its new events wait while this runs."""
    host = db.scalar(select(SessionRow.host_id).where(_IS_OUTDATED).order_by(SessionRow.id.desc()).limit(1))
    if host is not None:
        lock_hosts(db, [host])
        due = select(SessionRow.id, SessionRow.source).where(_IS_OUTDATED, SessionRow.host_id == host)
        sessions = db.execute(due.order_by(SessionRow.id.desc()).limit(_AT_ONCE)).all()
        save(db, [replay(db, session, source) for session, source in sessions])
