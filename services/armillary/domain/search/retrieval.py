"""The passages that best answer a question."""

import math

from sqlalchemy.orm import Session

from armillary.domain.search.found import read_chunks
from armillary.domain.search.meaning import PATIENCE_SECONDS
from armillary.domain.search.public_passages import PublicPassages
from armillary.domain.search.query import parse_query
from armillary.domain.search.ranking import rank
from armillary.domain.search.schemas import Filters, Passage, Retrieved
from armillary.domain.search.scope import best

MAX_REFUSED = 200
"""So many notes that differ from the index mean a dropped mount or a checkout, and the rest would too."""


def retrieve(
    db: Session,
    query: str,
    *,
    public_only: bool,
    limit: int = 20,
    filters: Filters | None = None,
    patience: float = PATIENCE_SECONDS,
    one_each: bool = False,
) -> Retrieved:
    """Ranks chunks, of which several may be from one note unless `one_each` is set. Any text is a valid query.

    With `public_only`, no passage is from a note that is private, in the index or on the disk, nor from
    a topic file, and links to private notes are masked.
    If the model has not answered within `patience` seconds, the search is lexical.
    """
    ranking = rank(db, parse_query(query), filters or Filters(), public_only=public_only, patience=patience)
    scope, remaining = ranking.scope, ranking.scores.copy()
    passages: list[Passage] = []
    public = PublicPassages(db, ranking.lexical.terms) if public_only else None
    while len(passages) < limit and len(chunks := best(remaining, limit - len(passages))):
        remaining[chunks] = 0
        for chunk, stored in read_chunks(db, scope, chunks).items():
            is_repeat = one_each and any(passage.path == stored.path for passage in passages)
            if is_repeat or (public and not public.allows(stored)):
                note = scope.owners[chunk]
                remaining[scope.starts[note] : scope.starts[note + 1]] = 0
                continue
            if (found := public.masked(stored) if public else stored) is None:
                continue
            cosine = float(ranking.cosines[chunk])
            passages.append(
                Passage(
                    *(found.id, found.path, found.title, found.position, tuple(found.headings), found.anchor),
                    text=found.text,
                    score=float(ranking.scores[chunk]),
                    cosine=None if math.isnan(cosine) else cosine,
                )
            )
        if public and public.refused > MAX_REFUSED:
            break
    return Retrieved(passages, ranking.mode, ranking.reason)
