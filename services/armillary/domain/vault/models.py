"""The index tables. Only the indexer writes them, and all of them can be rebuilt from the files."""

from typing import Any

from sqlalchemy import ARRAY, JSON, BigInteger, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from armillary.infra.db import Base

# Byte order: quicker to index, and the same on every server.
Name = Text(collation="C")


class NoteRow(Base):
    """A note or a skill. Its text is not here: read it with `Roots.read(disk_path)`."""

    __tablename__ = "notes"
    __table_args__ = (UniqueConstraint("id", deferrable=True, initially="DEFERRED"),)

    path: Mapped[str] = mapped_column(Name, primary_key=True)
    id: Mapped[str] = mapped_column(Name)
    disk_path: Mapped[bytes]
    title: Mapped[str]
    type: Mapped[str]
    folder: Mapped[str | None]
    excluded: Mapped[bool]
    """Left off the graph by the vault's own settings."""
    tags: Mapped[list[str]] = mapped_column(ARRAY(Text))
    aliases: Mapped[list[str]] = mapped_column(ARRAY(Text))
    dirs: Mapped[list[str]] = mapped_column(ARRAY(Text))
    repos: Mapped[list[str]] = mapped_column(ARRAY(Text))
    warnings: Mapped[list[str]] = mapped_column(ARRAY(Text))
    frontmatter: Mapped[dict[str, Any]] = mapped_column(JSON)
    digest: Mapped[str]
    """Of the file's bytes."""
    stamp: Mapped[str]
    """Size and times when it was read, or empty if they cannot be trusted to reveal an edit."""
    facts: Mapped[str] = mapped_column(deferred=True)
    """`parsing.Facts` as JSON, which spares a restart from parsing again."""


class AttachmentRow(Base):
    """Any other file that a link may name."""

    __tablename__ = "attachments"

    path: Mapped[str] = mapped_column(Name, primary_key=True)
    disk_path: Mapped[bytes]


class NameRow(Base):
    """A key that the resolver may look up."""

    __tablename__ = "names"

    key: Mapped[str] = mapped_column(Name, primary_key=True)
    path: Mapped[str] = mapped_column(Name, primary_key=True)


class LinkRow(Base):
    """One distinct link of a note, however often the note repeats it."""

    __tablename__ = "links"
    __table_args__ = (Index(None, "node"),)

    source: Mapped[str] = mapped_column(Name, primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str]
    form: Mapped[str]
    """A `markdown.LinkForm`. Only `wiki` and `markdown` links count as unresolved when they find nothing."""
    target: Mapped[str | None] = mapped_column(Name)
    """The path of a note (perhaps the source itself) or of an attachment. Null if unresolved."""
    node: Mapped[str | None] = mapped_column(Name)
    """The id of the note, ghost or application that it leads to. Null for an attachment."""
    excerpts: Mapped[list[str]] = mapped_column(JSON)


class NodeRow(Base):
    __tablename__ = "graph_nodes"

    id: Mapped[str] = mapped_column(Name, primary_key=True)
    type: Mapped[str]
    group: Mapped[str]
    path: Mapped[str | None]
    title: Mapped[str]
    folder: Mapped[str | None]
    description: Mapped[str | None]
    tags: Mapped[list[str]] = mapped_column(ARRAY(Text))
    updated: Mapped[str | None]
    status: Mapped[str | None]
    dir: Mapped[str | None]
    degree: Mapped[int]
    label: Mapped[str | None]
    scope: Mapped[str | None]
    disabled: Mapped[bool | None]


class EdgeRow(Base):
    __tablename__ = "graph_edges"

    source: Mapped[str] = mapped_column(Name, primary_key=True)
    target: Mapped[str] = mapped_column(Name, primary_key=True)
    kind: Mapped[str]
    count: Mapped[int]


class IndexState(Base):
    """One row."""

    __tablename__ = "index_state"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    revision: Mapped[int] = mapped_column(BigInteger)
    vault: Mapped[str]
    signature: Mapped[str]
    """Of the code and settings that built the tables. Under any other, they are built again."""
    flavour: Mapped[dict[str, Any]] = mapped_column(JSON)
    warnings: Mapped[list[str]] = mapped_column(ARRAY(Text), deferred=True)
    notes: Mapped[int]
    busy: Mapped[bool]
    done: Mapped[int]
    total: Mapped[int]
    polling: Mapped[bool]
    reindex_requested: Mapped[int] = mapped_column(BigInteger)
    reindex_completed: Mapped[int] = mapped_column(BigInteger)
