"""Notes on the same subject as one note, that it is not yet linked with."""

import math
from itertools import islice

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.search.dense import centre_of, cosines
from armillary.domain.search.found import read_chunks
from armillary.domain.search.lexical import MAX_TERMS, frequencies, rarity, score_words
from armillary.domain.search.models import SearchNote, SearchState, SearchTerms
from armillary.domain.search.postings import NAME, WHOLE_NAME
from armillary.domain.search.query import Query
from armillary.domain.search.ranking import DEPTH, scaled
from armillary.domain.search.schemas import Filters, RelatedNote, RelatedNotes
from armillary.domain.search.scope import Scope, Scores, best, conditions_of, load_scope
from armillary.domain.vault.lookup import find_note
from armillary.domain.vault.models import LinkRow, NoteRow
from armillary.infra.errors import NotFoundError
from armillary.infra.settings import get_settings

CANDIDATE_TERMS = 300
MIN_SHARED_TERMS = 3
MIN_SCORE = 0.4
"""Of the best related note's."""
FLOOR_MARGIN = 0.25
"""Of the way from the floor to 1: two whole notes are more alike than a query and a chunk."""


def related_notes(db: Session, id_or_path: str, limit: int) -> RelatedNotes:
    """For the owner: private notes are among them. It needs stored vectors at most, and never loads the model."""
    note = find_note(db, id_or_path)
    if note is None:
        raise NotFoundError(f"No note has the id or path {id_or_path!r}.")
    own = select(SearchTerms).join(SearchNote, SearchNote.number == SearchTerms.note)
    if (terms := db.scalar(own.where(SearchNote.path == note.path))) is None:
        return RelatedNotes(related=[])
    linked_to = select(LinkRow.target).where(LinkRow.source == note.path, LinkRow.target.is_not(None))
    linked_from = select(LinkRow.source).where(LinkRow.node == note.id)
    others = (NoteRow.path != note.path, NoteRow.path.not_in(linked_to), NoteRow.path.not_in(linked_from))
    scope = load_scope(db, [*conditions_of(Filters(), public_only=False), *others, NoteRow.type != "template"])

    lexical = score_words(db, scope, Query("", _telling_terms(db, terms), ""))
    scores = scaled(np.where(lexical.shared >= MIN_SHARED_TERMS, lexical.notes, 0))
    scores = _with_meaning(db, scope, terms.note, scores)
    notes = best(np.where(scores >= MIN_SCORE * scores.max(initial=0), scores, 0), limit)
    return RelatedNotes(
        related=[
            RelatedNote(
                id=found.id,
                path=found.path,
                title=found.title,
                type=found.type,
                score=round(float(scores[scope.owners[chunk]]), 4),
                private=found.private,
            )
            for chunk, found in read_chunks(db, scope, scope.starts[notes]).items()
        ]
    )


def _telling_terms(db: Session, stored: SearchTerms) -> dict[str, float]:
    """Those that the note uses most and the vault least, leaving out any that it alone has."""
    counted = zip(stored.terms.split(), stored.counts, strict=True)
    usable = ((term, count) for term, count in counted if term[0] not in (NAME, WHOLE_NAME) and not term.isdigit())
    counts = dict(islice(usable, CANDIDATE_TERMS))
    total = int(db.scalar(select(func.sum(SearchNote.chunks))) or 0)
    worth = {
        term: (1 + math.log(counts[term])) * rarity(found_in, total)
        for term, found_in in frequencies(db, counts).items()
        if 1 < found_in <= max(total / 4, 4)
    }
    chosen = sorted(worth, key=lambda term: (-worth[term], term))[:MAX_TERMS]
    return {term: 1 + math.log(counts[term]) for term in chosen}


def _with_meaning(db: Session, scope: Scope, number: int, words: Scores) -> Scores:
    """Shared words count only if the meaning is near too, and meaning alone must be nearer still."""
    model = get_settings().embedder
    if model is None or (centre := centre_of(db, number, model)) is None:
        return words
    floor = db.scalars(select(SearchState.floor)).one()
    first_chunks = scope.starts[best(words, DEPTH)]
    similar = scope.best_of_each(np.nan_to_num(cosines(db, scope, model, centre, first_chunks), nan=-np.inf))
    needed = np.where(words > 0, floor, floor + FLOOR_MARGIN * (1 - floor))
    fused = np.where(similar >= needed, words + scaled((similar - floor).clip(0)), 0) / 2
    return np.where(np.isinf(similar), words / 2, fused)
