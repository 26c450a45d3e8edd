"""Search over all conversations."""

from typing import Annotated

from fastapi import APIRouter, Query

from armillary.domain.finding.hits import SessionHits, find_sessions
from armillary.infra.db import transaction

router = APIRouter(tags=["sessions"])


@router.get("/api/search/sessions")
def search_sessions(q: str = "", limit: Annotated[int, Query(ge=1, le=100)] = 20) -> SessionHits:
    """The sessions in which one prompt, reply or call has every word of `q`."""
    with transaction() as db:
        return find_sessions(db, q, limit)
