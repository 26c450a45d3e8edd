"""Sessions as timelines."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from armillary.domain.flows.flow import session_flow
from armillary.domain.flows.listing import list_flows
from armillary.domain.flows.schemas import FlowList, SessionFlow
from armillary.infra.db import transaction
from armillary.infra.schema import SLUG

router = APIRouter(tags=["agents"])


@router.get("/api/flows")
def flows(limit: Annotated[int, Query(ge=1, le=1000)] = 200, after: str | None = None) -> FlowList:
    """The sessions that called a tool or ran a subagent, the latest first."""
    with transaction() as db:
        return list_flows(db, limit, after)


@router.get("/api/flows/{sessionId}")
def flow(session_id: Annotated[str, Path(alias="sessionId", pattern=SLUG)]) -> SessionFlow:
    with transaction(snapshot=True) as db:
        return session_flow(db, session_id)
