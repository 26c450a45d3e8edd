"""The queue of questions, and the saved conversations."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ARRAY, JSON, BigInteger, ForeignKey, Index, Text, func, text
from sqlalchemy.orm import Mapped, mapped_column

from armillary.infra.db import Base

State = Literal["queued", "running", "lost", "done", "failed", "cancelled"]
NullableJson = JSON(none_as_null=True)


class AskRow(Base):
    """One question on its way to an answer. What it cost stays for good."""

    __tablename__ = "asks"

    id: Mapped[str] = mapped_column(primary_key=True)
    state: Mapped[State] = mapped_column(Text)
    asked_at: Mapped[datetime] = mapped_column(server_default=func.now())
    sent_at: Mapped[datetime] = mapped_column(server_default=func.now())
    ended_at: Mapped[datetime | None]
    leased_until: Mapped[datetime | None]
    awaited_until: Mapped[datetime | None]
    """Past this, whoever asked has gone. Null if nobody is expected to wait."""
    worker: Mapped[str | None]
    provider: Mapped[str | None]
    model: Mapped[str | None]
    usage: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    cost_usd: Mapped[float | None]

    # The words. They are wiped once whoever asked has the outcome, which a null question shows.
    question: Mapped[str | None]
    project: Mapped[str | None]
    """That of the agent which asks, to which other projects' facts are not given."""
    history: Mapped[list[Any] | None] = mapped_column(NullableJson)
    grounds: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    draft: Mapped[str | None]
    """The answer so far, which fills in for what Redis did not deliver."""
    answer: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    error: Mapped[str | None]

    __table_args__ = (Index("asks_unwiped_idx", "state", postgresql_where=text("question IS NOT NULL")),)


class RecipientRow(Base):
    """One row, written by each worker as it starts. Only the workers can see the keys."""

    __tablename__ = "ask_recipient"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    recipient: Mapped[dict[str, Any]] = mapped_column(JSON)


class ConversationRow(Base):
    __tablename__ = "conversations"
    __table_args__ = (Index(None, "updated_at", "id"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    title: Mapped[str]
    started_at: Mapped[int] = mapped_column(BigInteger)
    updated_at: Mapped[int] = mapped_column(BigInteger)
    turn_count: Mapped[int]
    provider: Mapped[str]
    model: Mapped[str | None]


class ExchangeRow(Base):
    """A question with its answer."""

    __tablename__ = "exchanges"

    conversation_id: Mapped[str] = mapped_column(ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    question: Mapped[str]
    answer: Mapped[str]
    details: Mapped[dict[str, Any]] = mapped_column(JSON)
    digest: Mapped[str] = mapped_column(index=True)
    """Of the answer."""
    used: Mapped[list[str]] = mapped_column(ARRAY(Text))
    """The paths of the notes that the model was given, for this answer or for one in its history."""
