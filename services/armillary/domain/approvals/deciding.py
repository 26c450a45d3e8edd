"""The owner's side: reading requests, and deciding one."""

import json
from typing import Any

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from armillary.domain.access.models import Token
from armillary.domain.access.scopes import Caller, Scope
from armillary.domain.approvals.lapsing import LEASE_MS, close, review
from armillary.domain.approvals.models import ApprovalRow
from armillary.domain.approvals.schemas import (
    Approval,
    ApprovalHead,
    ApprovalPage,
    Decision,
    InputField,
    Outcome,
    State,
)
from armillary.domain.hosts.models import Host
from armillary.domain.sessions.fold.view import project_name
from armillary.domain.sessions.models import SessionRow
from armillary.infra.clock import now_ms
from armillary.infra.errors import ConflictError, NotFoundError

_OUTCOMES: dict[str, Outcome] = {"allow": "allowed", "deny": "denied", "pass": "passed"}
_TOO_LATE = {
    "allowed": "it was already allowed",
    "denied": "it was already denied",
    "passed": "it was left to the agent's own prompt",
    "answered": "it was answered on its host",
    "expired": "its time ran out",
    "abandoned": "its hook has gone",
}


def state_of(row: ApprovalRow, now: int) -> State:
    """True even while no scheduler is there to close what has lapsed."""
    if row.outcome:
        return row.outcome
    return "expired" if now >= row.expires_at else "abandoned" if now - row.heard_at > LEASE_MS else "waiting"


def heads(db: Session, which: ColumnElement[bool], limit: int | None = None) -> list[ApprovalHead]:
    """The newest first."""
    query = (
        select(ApprovalRow, Host.name, SessionRow.public_id)
        .join(Host, Host.id == ApprovalRow.host_id)
        .outerjoin(SessionRow, SessionRow.id == ApprovalRow.session_id)
    )
    return [
        ApprovalHead(
            id=row.id,
            state=state_of(row, now_ms()),
            host=host,
            source=row.source,
            session_id=session,
            project=project_name(row.cwd and row.cwd.replace("\\", "/")),
            tool=row.tool,
            summary=row.summary,
            asked_at=row.asked_at,
            expires_at=row.expires_at,
            closed_at=row.closed_at,
            decided_by=row.decided_by,
            reason=row.reason,
            delivered_at=row.delivered_at,
        )
        for row, host, session in db.execute(query.where(which).order_by(ApprovalRow.id.desc()).limit(limit))
    ]


def list_approvals(db: Session, limit: int, before: int | None) -> ApprovalPage:
    found = heads(db, ApprovalRow.id < before if before else ApprovalRow.id > 0, limit + 1)
    return ApprovalPage(approvals=found[:limit], next=found[limit - 1].id if len(found) > limit else None)


def _field(name: str, value: Any) -> InputField:
    # Made into text here, because JavaScript would round a long number.
    if isinstance(value, str):
        return InputField(name=name, text=value, is_json=False)
    return InputField(name=name, text=json.dumps(value, indent=2, ensure_ascii=False), is_json=True)


def _find(db: Session, approval_id: int, *, lock: bool = False) -> ApprovalRow:
    row = db.get(ApprovalRow, approval_id, with_for_update=lock)
    if row is None:
        raise NotFoundError(f"There is no request {approval_id}. GET /api/approvals lists them.")
    return row


def read_approval(db: Session, approval_id: int) -> Approval:
    row = _find(db, approval_id)
    given = {} if row.withheld == "private" else json.loads(row.input)
    return Approval(
        **dict(heads(db, ApprovalRow.id == row.id)[0]),
        cwd=row.cwd,
        input=[_field(*pair) for pair in (given if isinstance(given, dict) else {"input": given}).items()],
        nonce=row.nonce,
        input_hash=row.input_hash,
        withheld=row.withheld,
    )


def _name(db: Session, caller: Caller) -> str:
    if caller.token_id is None:
        return "ARMILLARY_TOKEN"
    return f"{db.scalar(select(Token.name).where(Token.id == caller.token_id))} (token {caller.token_id})"


def decide(db: Session, approval_id: int, decision: Decision, caller: Caller) -> Approval:
    """The row's lock lets the first decision win."""
    caller.require(Scope.OWNER)
    row, now = _find(db, approval_id, lock=True), now_ms()
    if (decision.nonce, decision.input_hash) != (row.nonce, row.input_hash):
        raise ConflictError("The nonce or the hash is not this request's. Read the request again.")
    review(db, row, now)
    if row.outcome:
        raise ConflictError(f"This request can no longer be answered: {_TOO_LATE[row.outcome]}.")
    if decision.decision == "allow" and row.withheld:
        raise ConflictError("Not all of this input can be shown, so it can only be allowed on its host.")
    close(db, row, _OUTCOMES[decision.decision], now)
    row.decided_by, row.reason = _name(db, caller), decision.reason.strip() or None
    return read_approval(db, approval_id)
