"""Which notes the agents use."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from armillary.domain.use.one_note import note_users
from armillary.domain.use.schemas import NoteUsers, RecentUse, Use
from armillary.domain.use.tally import note_use, recent_use
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.infra.settings import get_settings

router = APIRouter(tags=["vault"])
Name = Annotated[str, Path(pattern=r"^[^\x00]+$")]
Limit = Annotated[int, Query(ge=1, le=200)]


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
