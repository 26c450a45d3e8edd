"""The search box: one hit for each note."""

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.search.chunks import listed_properties
from armillary.domain.search.found import Found, read_chunks
from armillary.domain.search.models import SearchNote
from armillary.domain.search.query import parse_query
from armillary.domain.search.ranking import Ranking, rank
from armillary.domain.search.schemas import Filters, Hit, SearchResults
from armillary.domain.search.scope import Ints, Scope, best, from_notes
from armillary.domain.search.snippets import snippet_of, title_highlights, with_bullets, without_properties
from armillary.domain.vault.models import NoteRow


def find_notes(db: Session, text: str, filters: Filters, limit: int) -> SearchResults:
    """For the owner: private notes are among them. Filters with a blank text list their notes, the latest first."""
    ranking = rank(db, parse_query(text, typing=True), filters, public_only=False, keep_loaded=True)
    scope = ranking.scope
    listing = not text.strip() and filters != Filters()
    chunks = _latest(db, scope, limit) if listing else _best_chunks(ranking, limit)
    found = read_chunks(db, scope, chunks)
    terms = ranking.lexical.terms
    texts = _shown_texts(db, scope, found, terms)
    hits = [_hit(row, texts[chunk], float(ranking.scores[chunk]), terms) for chunk, row in found.items()]
    return SearchResults(hits=hits, mode=ranking.mode, reason=ranking.reason)


def _best_chunks(ranking: Ranking, limit: int) -> Ints:
    starts, scores = ranking.scope.starts, ranking.scores
    notes = best(ranking.scope.best_of_each(scores), limit)
    return np.array([starts[note] + scores[starts[note] : starts[note + 1]].argmax() for note in notes], np.int64)


def _latest(db: Session, scope: Scope, limit: int) -> Ints:
    latest = from_notes(SearchNote.number).where(*scope.conditions).order_by(SearchNote.day.desc(), SearchNote.path)
    numbers = np.array(db.scalars(latest.limit(limit)).all(), np.int64)
    return scope.locate(numbers, np.zeros_like(numbers))[1]


def _shown_texts(db: Session, scope: Scope, found: dict[int, Found], terms: frozenset[str]) -> dict[int, str]:
    """Properties are searched, but read badly. A chunk that holds nothing else gives way to the note's next."""
    texts = {chunk: row.text for chunk, row in found.items()}
    tops = {row.path: chunk for chunk, row in found.items() if not row.headings}
    for path, properties in db.execute(select(NoteRow.path, NoteRow.frontmatter).where(NoteRow.path.in_(tops))):
        texts[tops[path]] = without_properties(texts[tops[path]], listed_properties(properties), terms)
    if following := [chunk + 1 for chunk in tops.values() if not texts[chunk] and chunk + 1 not in scope.starts]:
        texts |= {chunk - 1: row.text for chunk, row in read_chunks(db, scope, np.array(following, np.int64)).items()}
    return texts


def _hit(found: Found, text: str, score: float, terms: frozenset[str]) -> Hit:
    snippet, highlights = snippet_of(with_bullets(text), terms)
    return Hit(
        id=found.id,
        path=found.path,
        title=found.title,
        type=found.type,
        snippet=snippet,
        score=round(score, 4),
        highlights=highlights,
        title_highlights=title_highlights(found.title, terms),
        heading=found.headings[-1] if found.headings else None,
        anchor=found.anchor,
        private=found.private,
    )
