"""An index of the topic files, which are the truth. Times are epoch milliseconds."""

from sqlalchemy import Index, Sequence, Text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.sessions.models import Big
from armillary.infra.db import Base

REVISIONS = Sequence("fact_revisions", metadata=Base.metadata)


class FactRow(Base):
    """Refer to one by id, with no foreign key: a row may go and come back with its file."""

    __tablename__ = "facts"
    __table_args__ = (Index(None, "words", postgresql_using="gin"), Index(None, "host", "created_at"))

    id: Mapped[str] = mapped_column(primary_key=True)
    line_id: Mapped[str] = mapped_column(index=True)
    """The id in its line. It differs from `id` for a line that was copied and then edited."""
    topic: Mapped[str] = mapped_column(index=True)
    path: Mapped[str]
    """From the memory folder."""
    text: Mapped[str]
    text_hash: Mapped[str] = mapped_column(index=True)
    """Of the text as it is now."""
    gist: Mapped[str] = mapped_column(index=True)
    """The same for texts that differ only in case and punctuation."""
    words: Mapped[list[str] | None] = mapped_column(ARRAY(Text), deferred=True)
    """Of a current fact that a person wrote, pinned or promoted, to find the ones that a write may contradict."""
    authority: Mapped[str]
    state: Mapped[str] = mapped_column(index=True)

    created_at: Mapped[Big | None]
    """Unknown for a bullet that a person typed."""
    host: Mapped[str | None]
    agent: Mapped[str | None]
    session: Mapped[str | None]
    project: Mapped[str | None] = mapped_column(index=True)
    """The key of a place."""
    promoted: Mapped[bool]
    pinned: Mapped[bool]
    expires_at: Mapped[Big | None]

    target_id: Mapped[str | None] = mapped_column(index=True)
    """The fact that it challenges, or once did."""
    successor_id: Mapped[str | None] = mapped_column(index=True)
    ended_by: Mapped[str | None]
    """The authority that replaced, merged, forgot, dismissed or removed it."""
    changed_at: Mapped[Big] = mapped_column(index=True)
    revision: Mapped[Big] = mapped_column(unique=True)
    """Rises with each change of any fact, in the order of the commits, so it serves as a cursor."""
    line: Mapped[str] = mapped_column(deferred=True)
    """The bullet that this row was read from."""


class LineRow(Base):
    """Each bullet of each file. Several may be copies of one fact."""

    __tablename__ = "fact_lines"

    path: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(primary_key=True)
    line_id: Mapped[str] = mapped_column(index=True)
    line: Mapped[str]


class FileRow(Base):
    """A topic file as it was last read. The path `""` is the folder itself."""

    __tablename__ = "fact_files"

    path: Mapped[str] = mapped_column(primary_key=True)
    stamp: Mapped[str]
    digest: Mapped[str]
    problem: Mapped[str | None]


class UnseenRow(Base):
    """A line that was written to a file which no other program has read since."""

    __tablename__ = "fact_unseen"

    path: Mapped[str] = mapped_column(primary_key=True)
    line_id: Mapped[str] = mapped_column(primary_key=True)
    line: Mapped[str]
    overwritten: Mapped[bool]
    """An editor saved an older copy over it, so it is due to be written again."""


class WordingRow(Base):
    """A text that a person did away with in an editor."""

    __tablename__ = "fact_wordings"

    fact_id: Mapped[str] = mapped_column(primary_key=True)
    seal: Mapped[str] = mapped_column(primary_key=True)
    gist: Mapped[str] = mapped_column(index=True)
    text: Mapped[str | None]
    """Unknown if only its hash was left in the file."""
    at: Mapped[Big]
    journalled: Mapped[bool]
