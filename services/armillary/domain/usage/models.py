"""Times are epoch milliseconds. A reported cost is in billionths of a dollar, so that sums stay exact."""

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.hosts.models import Host
from armillary.domain.sessions.models import Big, OfSession, SessionRow
from armillary.domain.usage import spending
from armillary.infra.db import Base

BUCKET_MS = 15 * 60_000
NANO = spending.NANO


class UsageRow(Base):
    """One model response. Change these only through `ledger`, which keeps the buckets equal to them."""

    __tablename__ = "usage"

    source: Mapped[str] = mapped_column(primary_key=True)
    response_id: Mapped[str] = mapped_column(primary_key=True)
    host_id: Mapped[int] = mapped_column(ForeignKey(Host.id, ondelete="CASCADE"))
    session_id: Mapped[int | None] = mapped_column(
        BigInteger, ForeignKey(SessionRow.id, ondelete="SET NULL"), index=True
    )
    agent_id: Mapped[str | None]
    """`subagents.agent_id`, or null for the main agent."""
    place: Mapped[str]
    """The key of the session's `atlas.Place`, or empty."""
    model: Mapped[str]
    at: Mapped[Big]
    band: Mapped[int]
    input: Mapped[Big]
    cache_read: Mapped[Big]
    cache_write: Mapped[Big]
    output: Mapped[Big]
    reported_nano: Mapped[Big | None]
    """Its share of the cost that the agent reported."""
    unlisted: Mapped[bool]
    """Not one response, but what the agent's total holds beyond them: titles, compactions and the like."""


class BucketRow(Base):
    """The sum of a quarter of an hour. It does not depend on sessions, so pruning them leaves it."""

    __tablename__ = "usage_buckets"

    start: Mapped[Big] = mapped_column(primary_key=True)
    host_id: Mapped[int] = mapped_column(ForeignKey(Host.id, ondelete="CASCADE"), primary_key=True)
    source: Mapped[str] = mapped_column(primary_key=True)
    place: Mapped[str] = mapped_column(primary_key=True)
    model: Mapped[str] = mapped_column(primary_key=True)
    band: Mapped[int] = mapped_column(primary_key=True)
    reported: Mapped[bool] = mapped_column(primary_key=True)
    """If so, `reported_nano` is the cost of these tokens. If not, `pricing.list_cost` gives it."""
    responses: Mapped[int]
    input: Mapped[Big]
    cache_read: Mapped[Big]
    cache_write: Mapped[Big]
    output: Mapped[Big]
    reported_nano: Mapped[Big]


class StatementRow(Base):
    """What an agent itself reported of a session's cost."""

    __tablename__ = "usage_statements"

    session_id: Mapped[OfSession]
    forked_from: Mapped[str | None] = mapped_column(index=True)
    statement: Mapped[str] = mapped_column(server_default="{}")
    shared: Mapped[bool] = mapped_column(server_default="false")
    """Some of its responses count under another session, so its totals would count them twice."""
