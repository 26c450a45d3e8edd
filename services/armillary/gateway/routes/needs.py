"""What needs the person."""

from fastapi import APIRouter

from armillary.domain.needs import listing
from armillary.domain.needs.schemas import Dismissal, NeedList
from armillary.gateway.topics.needs import FEED
from armillary.infra.db import transaction

router = APIRouter(prefix="/api/needs", tags=["needs"])


@router.get("")
def needs() -> NeedList:
    return FEED.fetch()


@router.post("/dismiss", status_code=204)
def dismiss_needs(body: Dismissal) -> None:
    """Holds on every device, and for these occasions only."""
    with transaction() as db:
        listing.dismiss(db, body.ids)
