"""Each host's latest scan. Only that host's own requests write its rows."""

from sqlalchemy import ARRAY, ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.hosts.models import Host
from armillary.infra.db import Base


class ScanRow(Base):
    __tablename__ = "scans"

    host_id: Mapped[int] = mapped_column(ForeignKey(Host.id, ondelete="CASCADE"), primary_key=True)
    digest: Mapped[str]
    tools: Mapped[list[str]] = mapped_column(ARRAY(Text))
    warnings: Mapped[list[str]] = mapped_column(ARRAY(Text))


class CheckoutRow(Base):
    __tablename__ = "checkouts"

    host_id: Mapped[int] = mapped_column(ForeignKey(ScanRow.host_id, ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    root: Mapped[str]
    remote: Mapped[str | None]
    worked: Mapped[bool]


class AssetRow(Base):
    """One file on one host."""

    __tablename__ = "assets"
    __table_args__ = (Index(None, "host_id"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    """A hash of the host and the path, so that a link to it outlasts the next scan."""
    host_id: Mapped[int] = mapped_column(ForeignKey(ScanRow.host_id, ondelete="CASCADE"))
    checkout: Mapped[int | None]
    """Null for a global one."""
    kind: Mapped[str]
    tool: Mapped[str]
    name: Mapped[str]
    path: Mapped[str]
    disabled: Mapped[bool]
    digest: Mapped[str]
    description: Mapped[str | None]
    text: Mapped[str | None]


class MemoryFileRow(Base):
    """One file of a host's memory folder. It is no note, so search, and with it agents and guests, never meet it."""

    __tablename__ = "memory_files"
    __table_args__ = (Index(None, "host_id"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    host_id: Mapped[int] = mapped_column(ForeignKey(ScanRow.host_id, ondelete="CASCADE"))
    folder: Mapped[str]
    name: Mapped[str]
    project: Mapped[str | None]
    root: Mapped[str | None]
    remote: Mapped[str | None]
    title: Mapped[str]
    description: Mapped[str | None]
    keys: Mapped[list[str]] = mapped_column(ARRAY(Text))
    """What the resolver files it under."""
    links: Mapped[list[str]] = mapped_column(ARRAY(Text))
    """The ids of the files that it links to."""
    text: Mapped[str | None]
