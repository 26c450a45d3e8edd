"""The files that sessions touched, and who works where."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from armillary.domain.files.listing import session_files
from armillary.domain.files.presence import workplaces
from armillary.domain.files.schemas import SessionFiles, Workplaces
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.infra.schema import SLUG

router = APIRouter(tags=["agents"])


@router.get("/api/sessions/{sessionId}/files")
def files(
    session_id: Annotated[str, Path(alias="sessionId", pattern=SLUG)],
    limit: Annotated[int, Query(ge=1, le=5000)] = 1000,
    after: Annotated[str | None, Query(pattern=r"^[^\x00]*$")] = None,
) -> SessionFiles:
    """What its file tools, patches and shell commands read and wrote, subagents included."""
    with transaction(snapshot=True) as db:
        return session_files(db, session_id, limit, after)


@router.get("/api/workplaces")
def who_works_where() -> Workplaces:
    """The sessions heard from in the last day, by repo or folder, with the files that they are in."""
    with transaction(snapshot=True) as db:
        return workplaces(db, now_ms())
