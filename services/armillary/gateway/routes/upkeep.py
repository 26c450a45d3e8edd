"""Proposals for keeping memory in order, and the record of what was done."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from armillary.domain.memory.actors import PERSON
from armillary.domain.upkeep import history
from armillary.domain.upkeep.listing import list_proposals
from armillary.domain.upkeep.schemas import Kind, ProposalPage, Ruling, UpkeepAction, UpkeepActions
from armillary.domain.upkeep.settling import settle
from armillary.infra.db import transaction

router = APIRouter(prefix="/api/upkeep", tags=["memory"])
Id = Annotated[int, Path(alias="id", ge=1, lt=2**53)]
Limit = Annotated[int, Query(ge=1, le=200)]
Before = Annotated[int | None, Query(ge=1, lt=2**53)]


@router.get("/proposals")
def proposals(kind: Kind | None = None, limit: Limit = 25, before: Before = None) -> ProposalPage:
    """The open ones, the newest first."""
    with transaction(snapshot=True) as db:
        return list_proposals(db, kind, limit, before)


@router.post("/proposals/{id}/verdict")
def settle_proposal(proposal_id: Id, body: Ruling) -> UpkeepAction:
    """409 if it has been settled, or has lapsed."""
    with transaction() as db:
        return history.describe(db, [settle(db, PERSON, proposal_id, body)])[0]


@router.get("/actions")
def actions(limit: Limit = 25, before: Before = None) -> UpkeepActions:
    """Verdicts and decays, the newest first."""
    with transaction(snapshot=True) as db:
        return history.list_actions(db, limit, before)


@router.post("/actions/{id}/undo")
def undo_action(action_id: Id) -> UpkeepAction:
    """409 if that would overwrite a later change."""
    with transaction() as db:
        return history.undo(db, action_id)
