"""What the agents did, and what it cost."""

from typing import Annotated

from fastapi import APIRouter, Query

from armillary.domain.stats.activity import YEAR, stats
from armillary.domain.stats.calendar import zone_named
from armillary.domain.stats.cost import cost
from armillary.domain.stats.schemas import Cost, Stats
from armillary.domain.stats.tally import tally_sessions
from armillary.infra.db import transaction

router = APIRouter(tags=["stats"])
Zone = Annotated[str, Query(max_length=64, description="Whose days these are, such as `Europe/Lisbon`.")]


@router.get("/api/stats")
def read_stats(days: Annotated[int, Query(ge=1, le=YEAR)] = 14, timezone: Zone = "UTC") -> Stats:
    zone = zone_named(timezone)
    with transaction() as db:
        # The scheduler does this every few seconds. The latest few are not left waiting for it.
        tally_sessions(db, limit=20)
    with transaction(snapshot=True) as db:
        return stats(db, days, zone)


@router.get("/api/cost")
def read_cost(days: Annotated[int, Query(ge=0, le=3660)] = 30, timezone: Zone = "UTC") -> Cost:
    """`days=0` is all time."""
    with transaction(snapshot=True) as db:
        return cost(db, days, zone_named(timezone))
