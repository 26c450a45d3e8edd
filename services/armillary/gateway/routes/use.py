"""Which notes the agents use."""

from fastapi import APIRouter

from armillary.domain.use.schemas import Use
from armillary.domain.use.tally import note_use
from armillary.infra.db import transaction
from armillary.infra.settings import get_settings

router = APIRouter(tags=["vault"])


@router.get("/api/use")
def use() -> Use:
    """A session uses a note when it reads or writes the note's file, or a file of the project that it describes."""
    with transaction(snapshot=True) as db:
        return note_use(db, get_settings().vault)
