"""Reads the chunks that a ranking chose."""

from dataclasses import dataclass

from sqlalchemy import ARRAY, Integer, func, literal
from sqlalchemy.orm import Session

from armillary.domain.search.models import SearchChunk, SearchNote
from armillary.domain.search.scope import Ints, Scope, from_notes
from armillary.domain.vault.models import NoteRow


@dataclass(frozen=True, slots=True)
class Found:
    id: str
    path: str
    disk_path: bytes
    title: str
    type: str
    digest: str
    private: bool
    position: int
    headings: list[str]
    anchor: str | None
    text: str


def read_chunks(db: Session, scope: Scope, chunks: Ints) -> dict[int, Found]:
    """In the order given. One that has left the scope since it was ranked is left out."""
    notes, positions = (literal(values, ARRAY(Integer)) for values in scope.stored(chunks))
    wanted = func.unnest(notes, positions).table_valued("note", "position", with_ordinality="at").render_derived()
    rows = db.execute(
        from_notes(
            *(wanted.c.at, NoteRow.id, NoteRow.path, NoteRow.disk_path, NoteRow.title, NoteRow.type),
            *(SearchNote.digest, SearchNote.private),
            *(SearchChunk.position, SearchChunk.headings, SearchChunk.anchor, SearchChunk.text),
        )
        .join(wanted, wanted.c.note == SearchNote.number)
        .join(SearchChunk, (SearchChunk.note == wanted.c.note) & (SearchChunk.position == wanted.c.position))
        .where(*scope.conditions)
        .order_by(wanted.c.at)
    )
    return {int(chunks[at - 1]): Found(*columns) for at, *columns in rows}
