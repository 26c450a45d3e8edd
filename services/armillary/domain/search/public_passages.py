"""A passage as it may leave the server. The index holds it with the labels of its links, so it may be cut afresh."""

from collections.abc import Set
from dataclasses import replace

from sqlalchemy.orm import Session

from armillary.domain.search.chunks import Chunk, chunk_note
from armillary.domain.search.found import Found
from armillary.domain.search.masking import MASK
from armillary.domain.search.public import Screen, public_file
from armillary.domain.search.schemas import NoteText
from armillary.domain.search.words import count_terms
from armillary.domain.vault.models import NoteRow
from armillary.domain.vault.parsing import split_note


def _terms(title: str, chunk: Chunk) -> set[str]:
    return set(count_terms(" ".join((title, *chunk.headings, chunk.text)).replace(MASK, " ")))


class PublicPassages:
    """For one search, whose terms are `wanted`."""

    def __init__(self, db: Session, wanted: Set[str]) -> None:
        self._db, self._screen, self._wanted = db, Screen(db), wanted
        self._notes: dict[str, NoteText | None] = {}
        self._chunks: dict[str, list[tuple[Chunk, set[str]]]] = {}
        self._given: set[tuple[str, int]] = set()

    @property
    def refused(self) -> int:
        return sum(note is None for note in self._notes.values())

    def allows(self, found: Found) -> bool:
        """Whether its note is public, and still the one that was indexed."""
        if found.path not in self._notes:
            file, row = public_file(found.path, found.disk_path), self._db.get(NoteRow, found.path)
            is_same = row and file and file.digest == found.digest
            self._notes[found.path] = self._screen.note(row, file) if row and is_same else None
        return self._notes[found.path] is not None

    def masked(self, found: Found) -> Found | None:
        """None if it matched only by what is masked, since to return it would confirm a guess at a private name."""
        note = self._notes[found.path]
        if note is None or note.as_indexed:
            return found if note else None
        if found.path not in self._chunks:
            flavour = self._screen.flavour
            cut = chunk_note(note.title, split_note(note.text, flavour), flavour)
            self._chunks[found.path] = [(chunk, _terms(note.title, chunk)) for chunk in cut]
        chunks = self._chunks[found.path]
        before = _terms(found.title, Chunk(tuple(found.headings), found.anchor, found.text))
        matched = before & self._wanted

        def likeness(position: int) -> tuple[float, int]:
            terms = chunks[position][1]
            return len(terms & before) / (len(terms | before) or 1), -abs(position - found.position)

        # A mask moves the cuts after it, so the words that matched may now lie in the next most alike.
        alike = sorted(range(len(chunks)), key=likeness, reverse=True)[:2]
        position = max(alike, key=lambda position: len(chunks[position][1] & matched))
        chunk, terms = chunks[position]
        if (matched and not terms & matched) or (found.path, position) in self._given:
            return None
        self._given.add((found.path, position))
        headings = list(chunk.headings)
        return replace(
            found, title=note.title, position=position, headings=headings, anchor=chunk.anchor, text=chunk.text
        )
