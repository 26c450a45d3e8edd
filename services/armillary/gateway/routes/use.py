"""Which notes and projects the agents use, and when."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from armillary.domain.dossier.schemas import Project
from armillary.domain.dossier.summary import project, project_sessions
from armillary.domain.flows.schemas import FlowList
from armillary.domain.replay.schemas import Replay
from armillary.domain.replay.window import replay
from armillary.domain.use.one_note import note_users
from armillary.domain.use.schemas import NoteUsers, RecentUse, Use
from armillary.domain.use.tally import note_use, recent_use
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.infra.settings import get_settings

router = APIRouter(tags=["vault"])
Name = Annotated[str, Path(pattern=r"^[^\x00]+$")]
Limit = Annotated[int, Query(ge=1, le=200)]
Node = Annotated[str, Query(pattern=r"^[^\x00]+$", description="Its id on the graph.")]
Moment = Annotated[int, Query(ge=0, lt=2**48, description="In epoch milliseconds.")]


@router.get("/api/use")
def use() -> Use:
    """A session uses a note when it reads it, changes it, is given it, or works in the project that it describes."""
    with transaction(snapshot=True) as db:
        return note_use(db, get_settings().vault)


@router.get("/api/use/recent")
def use_just_now() -> RecentUse:
    """The notes that were read, changed or given in the last 90 seconds."""
    with transaction(snapshot=True) as db:
        return recent_use(db, get_settings().vault, now_ms())


@router.get("/api/use/note/{note:path}")
def use_of_note(note: Name, limit: Limit = 20, after: str | None = None) -> NoteUsers:
    """The sessions that have used a note, which is named by its id or path."""
    with transaction(snapshot=True) as db:
        return note_users(db, get_settings().vault, note, limit, after)


@router.get("/api/replay")
def window(start: Annotated[Moment, Query(alias="from", ge=0, lt=2**48)], to: Moment) -> Replay:
    """The sessions, subagents and use of notes between two times, enough to show any moment between them."""
    with transaction(snapshot=True) as db:
        return replay(db, get_settings().vault, start, to)


@router.get("/api/project")
def project_page(node: Node, since: Moment = 0) -> Project:
    """What the agents have done in the project of a note, or in a repo or folder that no note claims."""
    with transaction(snapshot=True) as db:
        return project(db, node, since)


@router.get("/api/project/sessions")
def sessions_of_project(node: Node, since: Moment = 0, limit: Limit = 20, after: str | None = None) -> FlowList:
    """The latest first."""
    with transaction(snapshot=True) as db:
        return project_sessions(db, node, since, limit, after)
