from sqlalchemy import ForeignKeyConstraint, Identity, Index, UniqueConstraint
from sqlalchemy.dialects.postgresql import TSVECTOR
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.sessions.models import Big, MessageRow, ToolCallRow
from armillary.infra.db import Base


class StepTerms(Base):
    """Of one message or one call. The terms are those that notes are searched by, not Postgres's own."""

    __tablename__ = "step_terms"
    __table_args__ = (
        UniqueConstraint("session_id", "message"),
        UniqueConstraint("session_id", "call"),
        ForeignKeyConstraint(["session_id", "message"], [MessageRow.session_id, MessageRow.number], ondelete="CASCADE"),
        ForeignKeyConstraint(["session_id", "call"], [ToolCallRow.session_id, ToolCallRow.number], ondelete="CASCADE"),
        Index(None, "terms", postgresql_using="gin"),
    )

    id: Mapped[Big] = mapped_column(Identity(), primary_key=True)
    session_id: Mapped[Big]
    message: Mapped[int | None]
    call: Mapped[int | None]
    at: Mapped[Big]
    terms: Mapped[str] = mapped_column(TSVECTOR)
