"""Searching the notes."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query

from armillary.domain.search.hits import find_notes
from armillary.domain.search.related import related_notes
from armillary.domain.search.schemas import Filters, RelatedNotes, SearchResults
from armillary.gateway.routes import notes  # noqa: F401 - registers `any_path`
from armillary.infra.db import transaction

router = APIRouter(tags=["search"])


@router.get("/api/search")
def search(
    q: str = "",
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    folder: Annotated[str | None, Query(description="Its subfolders too.")] = None,
    tag: Annotated[str | None, Query(description="`a` also finds `a/b`.")] = None,
    type_: Annotated[str | None, Query(alias="type")] = None,
    after: Annotated[date | None, Query(description="This day or later.")] = None,
    before: Annotated[date | None, Query(description="Earlier than this day.")] = None,
) -> SearchResults:
    """One hit for each note, the best first. Nothing in `q` is syntax."""
    filters = Filters(folder or None, tag or None, type_ or None, after, before)
    with transaction(snapshot=True) as db:
        return find_notes(db, q, filters, limit)


@router.get("/api/related/{ref:any_path}")
def related(ref: str, limit: Annotated[int, Query(ge=1, le=50)] = 8) -> RelatedNotes:
    """Notes on the same subject that have no link to or from this one."""
    with transaction(snapshot=True) as db:
        return related_notes(db, ref, limit)
