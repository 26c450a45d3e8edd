"""Times are epoch milliseconds."""

from typing import Any

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.crons.models import RunRow
from armillary.domain.hosts.models import Host
from armillary.domain.sessions.models import Big
from armillary.infra.db import Base


class RunnerRow(Base):
    __tablename__ = "runners"
    __table_args__ = (Index(None, "is_servers", unique=True, postgresql_where=text("is_servers")),)

    host_id: Mapped[int] = mapped_column(ForeignKey(Host.id, ondelete="CASCADE"), primary_key=True)
    is_servers: Mapped[bool] = mapped_column(server_default="false")
    """It also takes the jobs that name no host."""
    offer: Mapped[dict[str, Any] | None] = mapped_column(JSONB(none_as_null=True))
    """Null while it is switched off."""
    heard_at: Mapped[Big | None]


class ClaimRow(Base):
    """A run in a host's hands, and how far its stream has been read. Lock the run before changing it."""

    __tablename__ = "run_claims"
    __table_args__ = (
        Index(None, "host_id", "ticket", unique=True),
        Index(None, "run_id", postgresql_where=text("NOT settled")),
    )

    run_id: Mapped[Big] = mapped_column(ForeignKey(RunRow.id, ondelete="CASCADE"), primary_key=True)
    host_id: Mapped[int] = mapped_column(ForeignKey(Host.id, ondelete="CASCADE"))
    ticket: Mapped[str]
    received: Mapped[Big] = mapped_column(default=0)
    """The length of its journal that has been read."""
    reading: Mapped[str] = mapped_column(default="{}")
    reported: Mapped[bool] = mapped_column(default=False)
    """The host has said how it ended."""
    shown_as: Mapped[str | None]
    """The run's state as its session last heard it."""
    settled: Mapped[bool] = mapped_column(default=False)
    """The run has ended, and its session knows how."""
