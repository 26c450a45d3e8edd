"""The Agents board."""

from fastapi import APIRouter

from armillary.domain.sessions.board import board
from armillary.domain.sessions.schemas import Board
from armillary.infra.db import transaction

router = APIRouter(tags=["agents"])


@router.get("/api/agents")
def agents() -> Board:
    """Every open session, and those that ended in the last day."""
    with transaction() as db:
        return board(db)
