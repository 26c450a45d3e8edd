"""What an agent is told when it starts."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from armillary.domain.briefing.briefing import brief, briefed_projects, preview
from armillary.domain.briefing.schemas import BriefedProjects, Briefing, BriefingRequest
from armillary.domain.memory.actors import actor_for
from armillary.gateway.gate import caller_of
from armillary.infra.db import transaction

router = APIRouter(prefix="/api/briefing", tags=["memory"])


@router.post("")
def briefing(body: BriefingRequest, request: Request) -> Briefing:
    """The project's note and pinned facts, and what other sessions are doing and have done there."""
    with transaction() as db:
        actor = actor_for(db, caller_of(request), as_agent=True, **body.model_dump(by_alias=False))
        return Briefing(context=brief(db, actor, body.cwd, body.remote))


@router.get("/projects")
def projects() -> BriefedProjects:
    """Those that can be previewed, the latest worked in first."""
    with transaction(snapshot=True) as db:
        return BriefedProjects(projects=briefed_projects(db))


@router.get("/preview")
def preview_briefing(project: Annotated[str, Query(max_length=4_096)]) -> Briefing:
    with transaction(snapshot=True) as db:
        return Briefing(context=preview(db, project))
