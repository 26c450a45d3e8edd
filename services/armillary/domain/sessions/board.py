"""Reads the board, and tells browsers when silence has changed it."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from armillary.domain.hosts.models import Host
from armillary.domain.sessions import schemas
from armillary.domain.sessions.derive import STATE
from armillary.domain.sessions.derived_rows import TOPIC
from armillary.domain.sessions.fold.view import next_change, view
from armillary.domain.sessions.models import SessionRow
from armillary.infra import bus
from armillary.infra.clock import now_ms
from armillary.infra.schema import iso_now


def _sessions(db: Session, which: ColumnElement[bool], now: int) -> list[schemas.Session]:
    query = select(SessionRow.public_id, SessionRow.source, SessionRow.state, Host.name).join(Host).where(which)
    return [
        view(STATE.validate_json(state), now, session_id=public_id, source=source, host=host)
        for public_id, source, state, host in db.execute(query.order_by(SessionRow.last_seen.desc(), SessionRow.id))
    ]


def board(db: Session) -> schemas.Board:
    """Every open session and those that ended in the last day, the most recently heard first."""
    now = now_ms()
    return schemas.Board(generated_at=iso_now(), sessions=_sessions(db, SessionRow.listed_until >= now, now))


def board_change(db: Session, ids: Collection[int]) -> schemas.BoardChange:
    now, changed = now_ms(), SessionRow.id.in_(ids)
    sessions = _sessions(db, changed & (SessionRow.listed_until >= now), now)
    removed = []
    if len(sessions) < len(ids):
        removed = list(
            db.scalars(select(SessionRow.public_id).where(changed, SessionRow.listed_until.between(1, now - 1)))
        )
    return schemas.BoardChange(generated_at=iso_now(), sessions=sessions, removed=removed)


def announce_silence(db: Session) -> None:
    """A row that ingest is writing is skipped: it has just been heard from."""
    now = now_ms()
    due = select(SessionRow.id, SessionRow.state).where(SessionRow.changes_at <= now).limit(5_000)
    rows = [
        {"id": session, "changes_at": next_change(STATE.validate_json(state), now)}
        for session, state in db.execute(due.with_for_update(skip_locked=True, key_share=True))
    ]
    if rows:
        db.execute(update(SessionRow), rows)
        bus.announce(db, TOPIC, [row["id"] for row in rows])
