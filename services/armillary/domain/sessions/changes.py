"""Tells a background worker which sessions have calls or messages that it has not seen.

Every save raises the session's revision and stamps it on the rows that changed, in one transaction. So a worker
that takes a `Change`, reads the rows after `since` and then calls `mark_done` misses nothing, at worst reading a
row twice. Rows that go take the worker's own with them, if those have a foreign key that cascades.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.sessions.models import ProgressRow, SessionRow


class Change(NamedTuple):
    session: int
    since: int
    until: int


def due(db: Session, follower: str, limit: int = 50, *, among: Collection[int] | None = None) -> list[Change]:
    """The sessions last heard from come first. `among` takes the ids in a notice of the `agents` topic."""
    done = func.coalesce(ProgressRow.revision, 0)
    its = (ProgressRow.session_id == SessionRow.id) & (ProgressRow.follower == follower)
    query = select(SessionRow.id, done, SessionRow.revision).outerjoin(ProgressRow, its)
    query = query.where(SessionRow.revision > done).order_by(SessionRow.last_seen.desc()).limit(limit)
    return list(map(Change._make, db.execute(query if among is None else query.where(SessionRow.id.in_(among)))))


def mark_done(db: Session, follower: str, change: Change) -> None:
    row = insert(ProgressRow).values(session_id=change.session, follower=follower, revision=change.until)
    db.execute(row.on_conflict_do_update(index_elements=["session_id", "follower"], set_={"revision": change.until}))


def start_over(db: Session, follower: str) -> None:
    """For a worker that now reads steps differently."""
    db.execute(delete(ProgressRow).where(ProgressRow.follower == follower))
