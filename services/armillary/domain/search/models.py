"""The search tables. Only the indexer writes them, and all of them can be rebuilt from the files.

None refers to `notes` by a foreign key, because that table is rebuilt whole. Every search joins it by path.
"""

from datetime import date
from typing import Any

from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import ARRAY, BigInteger, Double, Index, Text, text
from sqlalchemy.dialects.postgresql import BIT
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.vault.models import Name
from armillary.infra.db import Base


class SearchNote(Base):
    """Narrow, because every search reads all of it."""

    __tablename__ = "search_notes"

    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    path: Mapped[str] = mapped_column(Name, unique=True)
    digest: Mapped[str]
    """Of the bytes that were indexed."""
    rules: Mapped[str]
    """Of the code and settings that indexed them. Under any other, the note is indexed again."""
    private: Mapped[bool]
    day: Mapped[date]
    chunks: Mapped[int]
    length: Mapped[int]
    """In terms."""
    characters: Mapped[int]


class SearchTerms(Base):
    """Which postings a note has, so that an edit need visit no others."""

    __tablename__ = "search_terms"

    note: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    terms: Mapped[str]
    """Parted by spaces, the most frequent first."""
    counts: Mapped[bytes]
    """A byte for each term."""


class SearchChunk(Base):
    __tablename__ = "search_chunks"

    note: Mapped[int] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    context: Mapped[str]
    """The title and headings, which are embedded with the text."""
    headings: Mapped[list[str]] = mapped_column(ARRAY(Text))
    anchor: Mapped[str | None]
    text: Mapped[str]


class SearchPostings(Base):
    """Where a term occurs in one block of notes. `postings.py` gives the format."""

    __tablename__ = "search_postings"

    term: Mapped[str] = mapped_column(Name, primary_key=True)
    block: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class SearchSketch(Base):
    """The signs of a chunk's vector, small enough for a search to compare them all."""

    __tablename__ = "search_sketches"
    __table_args__ = (Index("search_sketches_pending_idx", "note", "position", postgresql_where=text("bits IS NULL")),)

    note: Mapped[int] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    hash: Mapped[bytes]
    bits: Mapped[str | None] = mapped_column(BIT(varying=True))
    """Null until the chunk is embedded."""


class SearchVector(Base):
    """By the hash of the text that was embedded. All are of the model in `search_state`."""

    __tablename__ = "search_vectors"

    hash: Mapped[bytes] = mapped_column(primary_key=True)
    vector: Mapped[Any] = mapped_column(HALFVEC())


class FactVector(Base):
    """By the hash of a fact's text, and of the same model."""

    __tablename__ = "fact_vectors"

    hash: Mapped[str] = mapped_column(primary_key=True)
    vector: Mapped[Any] = mapped_column(HALFVEC())


class SearchState(Base):
    """One row."""

    __tablename__ = "search_state"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    revision: Mapped[int] = mapped_column(BigInteger)
    """The revision of the graph that lexical search has caught up with."""
    model: Mapped[str | None]
    floor: Mapped[float] = mapped_column(Double)
    """The least cosine that, for this model, shows two texts to be related."""
    failure: Mapped[str | None]
    """Why the configured model last failed in the indexer."""
