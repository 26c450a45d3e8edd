"""The graph, and building its index again."""

from fastapi import APIRouter, Response

from armillary.domain.vault.decoding import shown_path
from armillary.domain.vault.reindex import reindex
from armillary.domain.vault.schemas import Graph, IndexStatus
from armillary.domain.vault.stored_graph import graph_json
from armillary.infra.db import transaction
from armillary.infra.settings import get_settings

router = APIRouter(tags=["vault"])


@router.get("/api/graph", response_model=Graph)
def graph() -> Response:
    with transaction() as db:
        return Response(graph_json(db, shown_path(str(get_settings().vault))), media_type="application/json")


@router.post("/api/reindex")
def reindex_vault() -> IndexStatus:
    """Reads every file again, and answers once the index is idle. An empty vault is accepted as such."""
    return reindex()
