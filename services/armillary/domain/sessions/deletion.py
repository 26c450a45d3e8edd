"""Deletes a session for good."""

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from armillary.domain.projects.lookup import SURVEY_TOPIC
from armillary.domain.sessions.derived_rows import TOPIC
from armillary.domain.sessions.models import SessionRow, Tombstone
from armillary.domain.sessions.store import lock_hosts
from armillary.domain.usage.recording import forget
from armillary.domain.whisper.forgetting import forget_whispers
from armillary.infra import bus
from armillary.infra.errors import NotFoundError


def delete_session(db: Session, public_id: str) -> None:
    """Its events, transcripts and usage go, with every row that cascades from it. The host's own files stay."""
    named = SessionRow.public_id == public_id
    lock_hosts(db, db.scalars(select(SessionRow.host_id).where(named)))
    columns = (SessionRow.id.label("session_id"), SessionRow.host_id, SessionRow.source, SessionRow.agent_session_id)
    found = db.execute(select(*columns).where(named)).mappings().first()
    if found is None:
        raise NotFoundError(f"There is no session {public_id}.")
    forget(db, found["session_id"])
    forget_whispers(db, found["host_id"], found["agent_session_id"])
    db.execute(insert(Tombstone).values(**found, public_id=public_id))
    db.execute(delete(SessionRow).where(named))
    bus.announce(db, TOPIC, [found["session_id"]])
    bus.announce(db, SURVEY_TOPIC)
