"""One session."""

from typing import Annotated

from fastapi import APIRouter, Path

from armillary.domain.sessions.deletion import delete_session
from armillary.domain.sessions.overview import overview
from armillary.domain.sessions.schemas import SessionOverview
from armillary.infra.db import transaction
from armillary.infra.schema import SLUG

router = APIRouter(tags=["agents"])
SessionId = Annotated[str, Path(alias="sessionId", pattern=SLUG)]


@router.get("/api/sessions/{sessionId}")
def session(session_id: SessionId) -> SessionOverview:
    """The session's card, with its tokens and cost."""
    with transaction(snapshot=True) as db:
        return overview(db, session_id)


@router.delete("/api/sessions/{sessionId}", status_code=204)
def remove_session(session_id: SessionId) -> None:
    """Deletes all that is stored of the session, and drops whatever its host sends of it later."""
    with transaction() as db:
        delete_session(db, session_id)
