"""Search as the API shows it, and as other parts of the server use it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import Field

from armillary.infra.schema import ApiModel

Mode = Literal["hybrid", "lexical"]
Span = tuple[int, int]


class Hit(ApiModel):
    """A note, shown by its best section. Every text is plain, never HTML."""

    id: str
    path: str
    title: str
    type: str
    snippet: str
    score: float = Field(description="From 0 to 1. It orders the hits of one search, and says nothing across two.")
    highlights: list[Span] = Field(description="Start and end of each match in `snippet`, in UTF-16 code units.")
    title_highlights: list[Span] = Field(description="The same, in `title`.")
    heading: str | None = Field(description="The heading that the snippet is under. Null at the top of the note.")
    anchor: str | None = Field(description="That heading's anchor in the reader.")
    private: bool


class SearchResults(ApiModel):
    hits: list[Hit]
    mode: Mode = Field(description="`hybrid` if meaning was searched as well as words.")
    reason: str | None = Field(description="A sentence that says why the search was lexical. Null if it was hybrid.")


class RelatedNote(ApiModel):
    id: str
    path: str
    title: str
    type: str
    score: float = Field(description="From 0 to 1. It orders this list only.")
    private: bool


class RelatedNotes(ApiModel):
    """Notes on the same subject, with no link to or from this one."""

    related: list[RelatedNote]


@dataclass(frozen=True, slots=True)
class Filters:
    """All that are given must hold. They apply before any limit."""

    folder: str | None = None
    """Its subfolders too."""
    tag: str | None = None
    """`a` also finds `a/b`."""
    type: str | None = None
    after: date | None = None
    """The note's date is this day or later."""
    before: date | None = None
    """The note's date is earlier than this day."""
    paths: tuple[str, ...] | None = None
    """Only these notes."""
    folders: tuple[str, ...] | None = None
    """In any of these."""
    authored: bool = False
    """Only what stands as the person's word: no template, and nothing from the memory folder."""


@dataclass(frozen=True, slots=True)
class Passage:
    """One chunk of a note."""

    id: str
    path: str
    title: str
    position: int
    """Among the chunks of its note, from 0."""
    headings: tuple[str, ...]
    """The headings that it is under, outermost first."""
    anchor: str | None
    text: str
    score: float
    """From 0 to 1, and relative to the other passages of its search."""
    cosine: float | None
    """Its similarity to the query, which is absolute for one model. None if either was not embedded."""


@dataclass(frozen=True, slots=True)
class Retrieved:
    passages: list[Passage]
    """The best first."""
    mode: Mode
    reason: str | None


@dataclass(frozen=True, slots=True)
class NoteText:
    id: str
    path: str
    title: str
    text: str
    """The whole file, frontmatter included, with its links to private notes masked."""
    as_indexed: bool
    """Nothing was masked and the file has not changed, so what the graph holds of it may be shown too."""
