"""Where the hosts' skills, agents and commands differ, and their memory folders."""

from typing import Annotated

from fastapi import APIRouter, Query

from armillary.domain.assets.differences import find_differences
from armillary.domain.assets.memory_folders import list_folders
from armillary.domain.assets.schemas import Differences, MemoryFolders
from armillary.domain.assets.survey import current_holdings
from armillary.domain.projects.lookup import current_atlas
from armillary.infra.db import transaction

router = APIRouter(tags=["hosts"])


@router.get("/api/differences")
def differences(
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
    offset: Annotated[int, Query(ge=0, le=10_000_000)] = 0,
) -> Differences:
    """The skills, agents and commands that are missing, different or disabled on some host but not on another."""
    with transaction(snapshot=True) as db:
        return find_differences(current_holdings(db), current_atlas(db).chart.assets, limit, offset)


@router.get("/api/memory-folders")
def memory_folders(
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
    offset: Annotated[int, Query(ge=0, le=10_000_000)] = 0,
) -> MemoryFolders:
    """Claude Code's own memory folders, from the hosts that send them."""
    with transaction(snapshot=True) as db:
        return list_folders(current_holdings(db), current_atlas(db), limit, offset)
