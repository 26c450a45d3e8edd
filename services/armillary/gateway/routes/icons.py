"""Agents' faces."""

from fastapi import APIRouter

from armillary.domain.icons.assignments import IconChoice, Icons, assign_icon, icons
from armillary.infra.db import transaction

router = APIRouter(tags=["agents"])


@router.get("/api/icons")
def list_icons() -> Icons:
    with transaction() as db:
        return icons(db)


@router.post("/api/icons/assign")
def assign(choice: IconChoice) -> Icons:
    with transaction() as db:
        assign_icon(db, choice)
        return icons(db)
