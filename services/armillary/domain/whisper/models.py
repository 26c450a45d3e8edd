"""What sessions were given, and what was thought of it. Times are epoch milliseconds.

A session is named by its host and the agent's own id, because a hook may ask before its first event is stored.
A subject is a fact's id or a note's path.
"""

from datetime import date
from typing import Annotated, Any

from sqlalchemy import ForeignKey, Identity, Index, Text
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.hosts.models import Host
from armillary.domain.sessions.models import Big
from armillary.infra.db import Base

OfHost = Annotated[int, mapped_column(ForeignKey(Host.id, ondelete="CASCADE"))]


class UseRow(Base):
    """One time that a fact or a note reached an agent."""

    __tablename__ = "memory_uses"
    __table_args__ = (Index(None, "host_id", "session"), Index(None, "kind", "subject"), Index(None, "at"))

    id: Mapped[Big] = mapped_column(Identity(), primary_key=True)
    kind: Mapped[str]
    """`fact` or `note`."""
    subject: Mapped[str]
    mark: Mapped[str | None]
    """The hash of the text that was given."""
    how: Mapped[str]
    host_id: Mapped[OfHost]
    session: Mapped[str | None]
    project: Mapped[str | None]
    words: Mapped[list[str]] = mapped_column(ARRAY(Text))
    """For a whisper, the terms that it shared with the prompt."""
    at: Mapped[Big]


class FactUsage(Base):
    """Outlives the uses that it counts."""

    __tablename__ = "fact_usage"

    fact_id: Mapped[str] = mapped_column(primary_key=True)
    uses: Mapped[int]
    last_at: Mapped[Big] = mapped_column(index=True)


class Consultation(Base):
    """A day, in UTC, on which facts were looked for in a project, found or not. `""` is no project."""

    __tablename__ = "memory_consultations"

    project: Mapped[str] = mapped_column(primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)


class FeedbackRow(Base):
    __tablename__ = "memory_feedback"

    kind: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    voter: Mapped[str] = mapped_column(primary_key=True)
    """`""` for the person, else an agent's host."""
    occasion: Mapped[str] = mapped_column(primary_key=True)
    """A later vote on the same occasion takes its place."""
    mark: Mapped[str | None]
    """A vote on a fact lapses when its text is corrected."""
    project: Mapped[str | None]
    words: Mapped[list[str]] = mapped_column(ARRAY(Text))
    helpful: Mapped[bool]
    at: Mapped[Big]


class WhisperRow(Base):
    """Why a prompt was answered, or was not."""

    __tablename__ = "whispers"
    __table_args__ = (Index(None, "host_id", "session"),)

    id: Mapped[Big] = mapped_column(Identity(), primary_key=True)
    at: Mapped[Big]
    host_id: Mapped[OfHost]
    session: Mapped[str | None]
    project: Mapped[str | None]
    prompt: Mapped[str | None]
    """Its start, masked. Null from a host that sends only metadata."""
    outcome: Mapped[str]
    lexical: Mapped[str | None]
    """Why only words were matched."""
    milliseconds: Mapped[int]
    candidates: Mapped[list[dict[str, Any]]] = mapped_column(JSONB)
