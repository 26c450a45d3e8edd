"""Permission requests, and the record of what became of each."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request

from armillary.domain.approvals import deciding
from armillary.domain.approvals.schemas import Approval, ApprovalPage, Decision
from armillary.gateway.gate import caller_of
from armillary.infra.db import transaction

router = APIRouter(prefix="/api/approvals", tags=["approvals"])
ApprovalId = Annotated[int, Path(ge=1, lt=2**53)]


@router.get("")
def approvals(
    limit: Annotated[int, Query(ge=1, le=500)] = 50, before: Annotated[int | None, Query(ge=1, lt=2**53)] = None
) -> ApprovalPage:
    """The newest first."""
    with transaction() as db:
        return deciding.list_approvals(db, limit, before)


@router.get("/{approval_id}")
def approval(approval_id: ApprovalId) -> Approval:
    with transaction(snapshot=True) as db:
        return deciding.read_approval(db, approval_id)


@router.post("/{approval_id}/decision")
def decide(approval_id: ApprovalId, body: Decision, request: Request) -> Approval:
    """409 unless the request still waits, and the nonce and the hash are its own."""
    with transaction() as db:
        return deciding.decide(db, approval_id, body, caller_of(request))
