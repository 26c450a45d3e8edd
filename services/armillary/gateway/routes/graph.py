"""The graph, ways to sort its nodes, and building its index again."""

from fastapi import APIRouter, Response

from armillary.domain.exploring.communities import CommunityFinder
from armillary.domain.exploring.dates import note_dates
from armillary.domain.exploring.schemas import Communities, Dates, Sections
from armillary.domain.exploring.sections import memory_sections
from armillary.domain.vault.decoding import shown_path
from armillary.domain.vault.reindex import reindex
from armillary.domain.vault.schemas import Graph, IndexStatus
from armillary.domain.vault.stored_graph import graph_json
from armillary.infra.db import transaction
from armillary.infra.settings import get_settings

router = APIRouter(tags=["vault"])
_finder = CommunityFinder()


@router.get("/api/graph", response_model=Graph)
def graph() -> Response:
    with transaction() as db:
        return Response(graph_json(db, shown_path(str(get_settings().vault))), media_type="application/json")


@router.get("/api/graph/communities")
async def communities() -> Communities:
    """Groups of nodes that link mostly to each other. The same graph always gives the same ones."""
    return await _finder.current()


@router.get("/api/graph/dates")
def dates() -> Dates:
    with transaction() as db:
        return note_dates(db)


@router.get("/api/graph/sections")
def sections() -> Sections:
    """What each `MEMORY.md` lists under each of its headings."""
    with transaction(snapshot=True) as db:
        return memory_sections(db, get_settings().vault)


@router.post("/api/reindex")
def reindex_vault() -> IndexStatus:
    """Reads every file again, and answers once the index is idle. An empty vault is accepted as such."""
    return reindex()
