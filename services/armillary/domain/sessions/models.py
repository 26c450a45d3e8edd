"""Events are the truth. All else here, but a session's identity, is derived from them. Times are epoch milliseconds."""

from datetime import datetime
from typing import Annotated, Any

from sqlalchemy import BigInteger, ForeignKey, Identity, Index, UniqueConstraint, func, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.hosts.models import Host
from armillary.infra.db import Base

Big = Annotated[int, mapped_column(BigInteger)]
OfSession = Annotated[int, mapped_column(BigInteger, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True)]


class SessionRow(Base):
    __tablename__ = "sessions"
    __table_args__ = (
        UniqueConstraint("host_id", "source", "agent_session_id"),
        Index(None, "changes_at", postgresql_where=text("changes_at IS NOT NULL")),
    )

    id: Mapped[Big] = mapped_column(Identity(), primary_key=True)
    public_id: Mapped[str] = mapped_column(unique=True)
    host_id: Mapped[int] = mapped_column(ForeignKey(Host.id, ondelete="CASCADE"))
    source: Mapped[str]
    agent_session_id: Mapped[str]

    started_at: Mapped[Big | None] = mapped_column(index=True)
    last_seen: Mapped[Big] = mapped_column(server_default="0")
    ended_at: Mapped[Big | None]
    cwd: Mapped[str | None]
    repo_root: Mapped[str | None]
    repo_remote: Mapped[str | None]
    prompt_count: Mapped[int] = mapped_column(server_default="0")
    tool_count: Mapped[int] = mapped_column(server_default="0")
    error_count: Mapped[int] = mapped_column(server_default="0")
    listed_until: Mapped[Big] = mapped_column(server_default="0", index=True)
    changes_at: Mapped[Big | None]
    """When silence next changes its card."""
    fold_version: Mapped[int] = mapped_column(server_default="0", index=True)
    state: Mapped[str] = mapped_column(server_default="{}")
    position: Mapped[str] = mapped_column(server_default="{}")


SITE = (SessionRow.host_id, SessionRow.cwd, SessionRow.repo_root, SessionRow.repo_remote)
"""The columns of an `atlas.Site`."""


class EventRow(Base):
    __tablename__ = "events"
    __table_args__ = (UniqueConstraint("host_id", "event_id"),)

    id: Mapped[Big] = mapped_column(Identity(), primary_key=True)
    host_id: Mapped[int]
    event_id: Mapped[str]
    session_id: Mapped[Big] = mapped_column(ForeignKey(SessionRow.id, ondelete="CASCADE"), index=True)
    boot: Mapped[str]
    tick: Mapped[Big]
    wall: Mapped[Big]
    at: Mapped[Big]
    """`wall`, corrected for the host's clock."""
    received_at: Mapped[datetime] = mapped_column(server_default=func.now())
    repo_root: Mapped[str | None]
    repo_remote: Mapped[str | None]
    payload: Mapped[dict[str, Any]] = mapped_column(JSONB)


class SubagentRow(Base):
    __tablename__ = "subagents"

    session_id: Mapped[OfSession]
    number: Mapped[int] = mapped_column(primary_key=True)
    agent_id: Mapped[str]
    parent: Mapped[int]
    type: Mapped[str]
    description: Mapped[str | None]
    background: Mapped[bool]
    started_at: Mapped[Big]
    last_seen: Mapped[Big]
    ended_at: Mapped[Big | None]
    tool_count: Mapped[int]


class ToolCallRow(Base):
    __tablename__ = "tool_calls"

    session_id: Mapped[OfSession]
    number: Mapped[int] = mapped_column(primary_key=True)
    agent: Mapped[int]
    """A subagent's number, or 0 for the main agent."""
    call_id: Mapped[str | None]
    tool: Mapped[str]
    detail: Mapped[str]
    spawns: Mapped[bool]
    started_at: Mapped[Big]
    ended_at: Mapped[Big | None]
    outcome: Mapped[str | None]


class PromptRow(Base):
    __tablename__ = "prompts"

    session_id: Mapped[OfSession]
    number: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[Big]
    text: Mapped[str]
