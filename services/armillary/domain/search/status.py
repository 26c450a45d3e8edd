"""How far search is behind the graph."""

from dataclasses import dataclass

from sqlalchemy import text
from sqlalchemy.orm import Session

from armillary.infra.settings import get_settings

EMBEDDED_FACTS = "facts WHERE state IN ('current', 'challenge')"
UNEMBEDDED_FACTS = f"{EMBEDDED_FACTS} AND NOT EXISTS (SELECT FROM fact_vectors WHERE hash = text_hash)"
# One statement, so that chunks cannot arrive between the count and the revision.
_PROGRESS = text(f"""
    SELECT revision, CASE
        WHEN CAST(:model AS text) IS NULL THEN 0
        WHEN model = :model THEN
            (SELECT count(*) FROM search_sketches WHERE bits IS NULL) + (SELECT count(*) FROM {UNEMBEDDED_FACTS})
        ELSE (SELECT coalesce(sum(chunks), 0) FROM search_notes) + (SELECT count(*) FROM {EMBEDDED_FACTS})
    END
    FROM search_state
""")


@dataclass(frozen=True, slots=True)
class SearchProgress:
    revision: int
    """The revision of the graph that lexical search has caught up with."""
    unembedded: int | None
    """Of the facts, and the chunks so far. None if no model is set."""


def search_progress(db: Session) -> SearchProgress:
    model = get_settings().embedder
    revision, unembedded = db.execute(_PROGRESS, {"model": model}).one()
    return SearchProgress(revision, unembedded if model else None)
