"""Times are epoch milliseconds."""

from typing import Any

from sqlalchemy import ForeignKey, Identity, Index, Text, UniqueConstraint, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.crons.schemas import Agent, Kind, State, Task, Trigger
from armillary.domain.hosts.models import Host
from armillary.domain.sessions.models import Big
from armillary.infra.db import Base


class JobRow(Base):
    __tablename__ = "cron_jobs"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    kind: Mapped[Kind] = mapped_column(Text)
    agent: Mapped[Agent] = mapped_column(Text)
    schedule: Mapped[str]
    timezone: Mapped[str | None]
    """Null follows the server's setting."""
    prompt: Mapped[str]
    host_id: Mapped[int | None] = mapped_column(ForeignKey(Host.id, ondelete="CASCADE"))
    """Null is the server's own runner."""
    cwd: Mapped[str | None]
    skill: Mapped[str | None]
    enabled: Mapped[bool]
    timeout_ms: Mapped[int]
    catch_up: Mapped[bool]
    expect: Mapped[dict[str, Any]] = mapped_column(JSONB)
    demo: Mapped[bool] = mapped_column(default=False)

    next_slot: Mapped[Big | None]
    """The first slot that has no record yet. Null while the job is disabled."""
    slot_zone: Mapped[str]
    """The zone that `next_slot` was worked out in, which reveals a change of the server's setting."""


class RunRow(Base):
    """What became of a slot, or of a request to run now. It outlives its job. Lock it before changing it."""

    __tablename__ = "cron_runs"
    __table_args__ = (
        UniqueConstraint("job_id", "slot"),
        Index(None, "job_id", "due_at", "id"),
        Index(None, "last_due_at"),
        Index(None, "session_id"),
        Index(None, "state", postgresql_where=text("state IN ('queued', 'running', 'checking')")),
    )

    id: Mapped[Big] = mapped_column(Identity(), primary_key=True)
    job_id: Mapped[str]
    slot: Mapped[Big | None]
    """Null for a run that was asked for."""
    due_at: Mapped[Big]
    """Its slot, or when it was asked for."""
    slots: Mapped[int] = mapped_column(default=1)
    last_due_at: Mapped[Big]
    """One row stands for a long stretch of slots that did not run: `slots` of them, up to this one."""
    trigger: Mapped[Trigger] = mapped_column(Text)
    kind: Mapped[Kind] = mapped_column(Text)
    host_id: Mapped[int | None] = mapped_column(ForeignKey(Host.id, ondelete="CASCADE"))
    snapshot: Mapped[dict[str, Any]] = mapped_column(JSONB)
    demo: Mapped[bool] = mapped_column(default=False)

    state: Mapped[State] = mapped_column(Text)
    claim_by: Mapped[Big | None]
    """Still queued past this, it is missed or becomes a catch-up, which waits with no limit."""
    claim: Mapped[str | None]
    """Who took it: a runner's own mark, or the id of the question in the ask queue."""
    leased_until: Mapped[Big | None]
    cancel_requested: Mapped[bool] = mapped_column(default=False)
    started_at: Mapped[Big | None]
    ended_at: Mapped[Big | None]
    note_before: Mapped[str | None]
    """A digest of what is expected to change, as the run began."""
    check_until: Mapped[Big | None]

    output: Mapped[str] = mapped_column(default="", deferred=True)
    output_size: Mapped[Big] = mapped_column(default=0)
    """The characters that it has written, of which `output` holds the last."""
    exit_code: Mapped[Big | None]
    reason: Mapped[str | None]
    session_id: Mapped[str | None]
    """The public id of its session."""
    cost_usd: Mapped[float | None]

    @property
    def task(self) -> Task:
        return Task.model_validate(self.snapshot)
