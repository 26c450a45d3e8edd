"""How far search is behind the graph."""

from dataclasses import dataclass

from sqlalchemy import text
from sqlalchemy.orm import Session

from armillary.infra.settings import get_settings

# One statement, so that chunks cannot arrive between the count and the revision.
_PROGRESS = text("""
    SELECT revision, CASE
        WHEN CAST(:model AS text) IS NULL THEN 0
        WHEN model = :model THEN (SELECT count(*) FROM search_sketches WHERE bits IS NULL)
        ELSE (SELECT coalesce(sum(chunks), 0) FROM search_notes)
    END
    FROM search_state
""")


@dataclass(frozen=True, slots=True)
class SearchProgress:
    revision: int
    """The revision of the graph that lexical search has caught up with."""
    unembedded: int | None
    """Of the chunks so far. None if no model is set."""


def search_progress(db: Session) -> SearchProgress:
    model = get_settings().embedder
    revision, unembedded = db.execute(_PROGRESS, {"model": model}).one()
    return SearchProgress(revision, unembedded if model else None)
