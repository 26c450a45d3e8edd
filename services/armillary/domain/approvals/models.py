from sqlalchemy import ForeignKey, Identity, Index, Text, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.approvals.schemas import Outcome
from armillary.domain.hosts.models import Host
from armillary.domain.sessions.models import Big, SessionRow
from armillary.infra.db import Base
from armillary_companion.waiting.exhibit import Withheld


class ApprovalRow(Base):
    """A request, and afterwards the record of what became of it."""

    __tablename__ = "approvals"
    __table_args__ = (
        UniqueConstraint("host_id", "nonce"),
        Index(None, "host_id", postgresql_where=text("outcome IS NULL")),
    )

    id: Mapped[Big] = mapped_column(Identity(), primary_key=True)
    host_id: Mapped[int] = mapped_column(ForeignKey(Host.id, ondelete="CASCADE"))
    nonce: Mapped[str]
    source: Mapped[str]
    event_id: Mapped[str | None]
    """The hook's own event. It comes by the spool, sooner or later, and gives the next two."""
    session_id: Mapped[Big | None] = mapped_column(ForeignKey(SessionRow.id, ondelete="CASCADE"), index=True)
    event_at: Mapped[Big | None]

    tool: Mapped[str]
    cwd: Mapped[str | None]
    summary: Mapped[str]
    input: Mapped[str] = mapped_column(deferred=True)
    """JSON as text, since jsonb would reorder its keys and rewrite its numbers."""
    input_hash: Mapped[str]
    withheld: Mapped[Withheld | None] = mapped_column(Text)

    asked_at: Mapped[Big]
    expires_at: Mapped[Big]
    heard_at: Mapped[Big]
    outcome: Mapped[Outcome | None] = mapped_column(Text)
    closed_at: Mapped[Big | None]
    decided_by: Mapped[str | None]
    reason: Mapped[str | None]
    delivered_at: Mapped[Big | None]
