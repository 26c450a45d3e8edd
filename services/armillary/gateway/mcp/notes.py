"""The tools that read notes. A note is named by its path, since an id shows whether a private one has the same name."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from pydantic import Field
from sqlalchemy.orm import Session

from armillary.domain.search import browsing
from armillary.domain.search.public import Screen, note_rows, public_notes
from armillary.domain.search.retrieval import retrieve
from armillary.domain.search.schemas import Filters, NoteText, Passage
from armillary.domain.staleness import notes as staleness
from armillary.domain.staleness.citing import cited_files
from armillary.domain.vault.places import is_document
from armillary.domain.vault.tags import normal_tag
from armillary.domain.whisper.uses import record_notes
from armillary.gateway.mcp.calls import Call
from armillary.gateway.mcp.tool import Arguments, Query, Stored, Tool, page_of
from armillary.infra.clock import now_ms
from armillary.infra.schema import ApiModel

PAGE_CHARACTERS = 20_000
MAX_CHANGES = 10
Path = Annotated[str, Field(min_length=1, max_length=1_000, description="A path from another tool, or a link's name.")]
Folder = Annotated[str | None, Field(max_length=1_000, description="Only this folder and those below it.")]
Tag = Annotated[str | None, Field(max_length=200, description="Only notes with this tag. `a` also finds `a/b`.")]
After = Annotated[str | None, Field(max_length=1_000, description="The `next` of the page before.")]
Offset = Annotated[int, Field(ge=0, le=10_000_000, description="The `next` of the page before.")]


class Named(ApiModel):
    path: str
    title: str
    pulled: bool | None = None
    """True for an imported document, which nobody has checked."""


def _named(note: NoteText | Passage) -> dict[str, str | bool | None]:
    return {"path": note.path, "title": note.title, "pulled": is_document(note.path) or None}


class Search(Arguments):
    query: Query = Field(description="Words, names or a question.")
    folder: Folder = None
    tag: Tag = None
    limit: int = Field(8, ge=1, le=25)


class Hit(Named):
    heading: str | None
    text: str


class Hits(Stored):
    hits: list[Hit]


def search_notes(db: Session, call: Call, wanted: Search) -> Hits:
    """Search the user's notes and imported documents by words and meaning. Use it for their decisions, how-tos and
    records, before you guess or ask. Gives each note's best passage, the best first; read_note has the rest.
    A hit with `pulled` is an imported document that nobody has checked."""
    filters = Filters(folder=wanted.folder, tag=wanted.tag)
    found = retrieve(db, wanted.query, public_only=True, limit=wanted.limit, filters=filters, one_each=True).passages
    if wanted.tag:
        screen, notes = Screen(db), public_notes(db, [passage.path for passage in found])
        tagged = {note.path for note in notes if browsing.has_tag(screen, note, wanted.tag)}
        found = [passage for passage in found if passage.path in tagged]
    record_notes(db, call.actor(db), "recalled", [passage.path for passage in found])
    return Hits(hits=[Hit(**_named(one), heading=" › ".join(one.headings) or None, text=one.text) for one in found])


class Read(Arguments):
    path: Path
    offset: Offset = 0


class Note(Named, Stored):
    text: str
    next: int | None


def read_note(db: Session, call: Call, wanted: Read) -> Note:
    """Read one note as markdown, with its properties, 20,000 characters at a time. To follow a [[link]], pass its
    name as `path`. If the reply has `next`, pass that as `offset` for more."""
    note, end = browsing.open_note(db, wanted.path), wanted.offset + PAGE_CHARACTERS
    if not wanted.offset:
        record_notes(db, call.actor(db), "read", [note.path])
    return Note(**_named(note), text=note.text[wanted.offset : end], next=end if end < len(note.text) else None)


class Listing(Arguments):
    folder: Folder = None
    tag: Tag = None
    after: After = None
    limit: int = Field(50, ge=1, le=200)


class Notes(Stored):
    notes: list[Named]
    next: str | None


def list_notes(db: Session, _call: Call, wanted: Listing) -> Notes:
    """List notes' paths and titles, in order of path. Use it to see what a folder or a tag holds; to find a subject,
    use search_notes. Imported documents are in the folder @memory/documents."""
    page, more = page_of(browsing.list_notes(db, wanted.folder, wanted.tag, wanted.after), wanted.limit)
    return Notes(notes=[Named(**_named(note)) for note in page], next=page[-1].path if more else None)


class Inbound(Arguments):
    path: Path
    after: After = None
    limit: int = Field(20, ge=1, le=50)


class Backlink(Named):
    excerpts: list[str]


class Backlinks(Stored):
    backlinks: list[Backlink]
    next: str | None


def backlinks(db: Session, _call: Call, wanted: Inbound) -> Backlinks:
    """List the notes that link to a note, with the words around each link. Use it to find what else concerns a
    project, a machine or a decision."""
    page, more = page_of(browsing.backlinks(db, browsing.open_note(db, wanted.path), wanted.after), wanted.limit)
    found = [Backlink(**_named(link.source), excerpts=link.excerpts) for link in page]
    return Backlinks(backlinks=found, next=page[-1].source.path if more else None)


class TagListing(Arguments):
    prefix: str = Field("", max_length=200, description="Only tags that start with this.")
    offset: Offset = 0
    limit: int = Field(100, ge=1, le=500)


class TagCount(ApiModel):
    tag: str
    notes: int


class Tags(Stored):
    tags: list[TagCount]
    next: int | None


def list_tags(db: Session, _call: Call, wanted: TagListing) -> Tags:
    """List the tags in the notes, the most used first, each with its number of notes. Use it to learn how the notes
    are organised, then pass a tag to list_notes or search_notes."""
    prefix = normal_tag(wanted.prefix.lstrip("#"))
    counts = sorted((-count, tag) for tag, count in browsing.count_tags(db).items() if tag.startswith(prefix))
    page, more = page_of(counts[wanted.offset :], wanted.limit)
    tags = [TagCount(tag=tag, notes=-count) for count, tag in page]
    return Tags(tags=tags, next=wanted.offset + len(page) if more else None)


class StaleListing(Arguments):
    days: int = Field(staleness.UNTOUCHED_DAYS, ge=1, le=36_500, description="The age at which any note is listed.")
    folder: Folder = None
    offset: int = Field(0, ge=0, le=1_000, description="The `next` of the page before.")
    limit: int = Field(20, ge=1, le=50)


class ChangedFile(ApiModel):
    file: str
    days_ago: int


class StaleNote(Named):
    days_untouched: int
    changed_since: list[ChangedFile]


class StaleNotes(Stored):
    notes: list[StaleNote]
    next: int | None


def _stale(db: Session, wanted: StaleListing) -> Iterator[StaleNote]:
    screen, now = Screen(db), now_ms()
    for stale in staleness.stale_notes(db, now, days=wanted.days, folder=wanted.folder):
        for note in filter(None, map(screen.note, note_rows(db, [stale.path]))):
            # The file that changed may be a private note, which this one links to.
            cited, age = cited_files(note.text), now - stale.modified_at
            files = [
                ChangedFile(file=change.cited, days_ago=max(now - change.at, 0) // staleness.DAY_MS)
                for change in stale.changes
                if change.cited in cited
            ]
            if files or age > wanted.days * staleness.DAY_MS:
                days = max(age, 0) // staleness.DAY_MS
                yield StaleNote(**_named(note), days_untouched=days, changed_since=files[:MAX_CHANGES])


def stale_notes(db: Session, _call: Call, wanted: StaleListing) -> StaleNotes:
    """List notes that may be out of date. First come those that name files which agents have changed since the note
    was last edited (`changedSince`), then those long untouched. Use it when asked to review the notes, or to
    judge how far to trust one. You cannot edit notes: tell the user what has changed."""
    page, more = page_of(islice(_stale(db, wanted), wanted.offset, None), wanted.limit)
    following = wanted.offset + len(page)
    return StaleNotes(notes=page, next=following if more and following <= 1_000 else None)


TOOLS = (
    Tool("Search notes", search_notes, Search),
    Tool("Read a note", read_note, Read),
    Tool("List notes", list_notes, Listing),
    Tool("Backlinks", backlinks, Inbound),
    Tool("List tags", list_tags, TagListing),
    Tool("Stale notes", stale_notes, StaleListing),
)
