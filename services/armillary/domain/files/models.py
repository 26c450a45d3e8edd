"""Derived from tool calls, a moment after them. `call` is the call's number in its session."""

from sqlalchemy import ForeignKeyConstraint, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.sessions.models import Big, ToolCallRow
from armillary.infra.db import Base

_OF_NOTES = text("note_name IS NOT NULL")


def _of_call() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(
        ["session_id", "call"], [ToolCallRow.session_id, ToolCallRow.number], ondelete="CASCADE"
    )


class FileUseRow(Base):
    __tablename__ = "file_uses"
    __table_args__ = (
        _of_call(),
        Index(None, "place", "place_path", postgresql_where=text("place IS NOT NULL")),
        Index(None, "at", postgresql_where=text("access = 'write' AND place IS NOT NULL")),
        Index(None, "place", "session_id", postgresql_include=["at"], postgresql_where=text("place IS NOT NULL")),
        Index(None, "note_name", postgresql_include=["session_id", "path", "access", "at"], postgresql_where=_OF_NOTES),
        Index("file_uses_of_notes_at_idx", "at", postgresql_where=_OF_NOTES),
    )

    session_id: Mapped[Big] = mapped_column(primary_key=True)
    call: Mapped[int] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[Big]
    path: Mapped[str]
    """Absolute, with forward slashes."""
    access: Mapped[str]
    certain: Mapped[bool]
    pattern: Mapped[bool]
    machine: Mapped[str | None]
    """Null for the session's own host."""
    place: Mapped[str | None]
    """An `atlas.Place.key`. Null for a pattern, another machine, or a file outside every known place."""
    place_path: Mapped[str | None]
    in_repo: Mapped[bool]
    """If so, `place` and `place_path` name the same file on every host."""
    note_name: Mapped[str | None]
    """Set for a markdown file on the session's own host, which may be a copy of a note: see `use.copies`."""


class FileGapRow(Base):
    """What could not be determined of a call. Most calls have no row."""

    __tablename__ = "file_gaps"
    __table_args__ = (_of_call(),)

    session_id: Mapped[Big] = mapped_column(primary_key=True)
    call: Mapped[int] = mapped_column(primary_key=True)
    unnamed: Mapped[int]
    unread: Mapped[int]
    unknown_commands: Mapped[int]


class CommandKindRow(Base):
    """The `StepKind` of a shell command, so that a trace parses none."""

    __tablename__ = "command_kinds"
    __table_args__ = (_of_call(),)

    session_id: Mapped[Big] = mapped_column(primary_key=True)
    call: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
