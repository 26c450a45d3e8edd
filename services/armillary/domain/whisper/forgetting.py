"""What goes with a deleted session."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from armillary.domain.whisper.models import UseRow, WhisperRow
from armillary.domain.whisper.schemas import TOPIC
from armillary.infra import bus


def forget_whispers(db: Session, host_id: int, agent_session_id: str) -> None:
    """Its prompts, and the record of what it was given. The count of each fact's uses stays."""
    for table in (WhisperRow, UseRow):
        db.execute(delete(table).filter_by(host_id=host_id, session=agent_session_id))
    bus.announce(db, TOPIC)
