"""The host's side: it opens a request, polls it, and may take it back. It reaches only its own."""

import json

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.approvals.lapsing import TOPIC, close, review
from armillary.domain.approvals.models import ApprovalRow
from armillary.domain.approvals.protocol import Request, Verdict
from armillary.domain.sessions.dialects import fields
from armillary.infra.bus import announce
from armillary.infra.clock import now_ms
from armillary.infra.errors import ConflictError, InvalidInputError
from armillary_companion.waiting.exhibit import exhibit, hash_of

MAX_WAITING = 100
_HEARD_EVERY_MS = 2_000


def _own(db: Session, host_id: int, nonce: str) -> ApprovalRow:
    row = db.scalar(select(ApprovalRow).filter_by(host_id=host_id, nonce=nonce).with_for_update())
    if row is None:
        raise ConflictError("This host has no such request.")
    return row


def _verdict(row: ApprovalRow) -> Verdict:
    return Verdict(nonce=row.nonce, state=row.outcome or "waiting", input_hash=row.input_hash, reason=row.reason)


def open_request(db: Session, host_id: int, request: Request) -> Verdict:
    """Sending one twice is harmless."""
    call, now = dict(request.call), now_ms()
    if hash_of(call) != request.input_hash:
        raise InvalidInputError("inputHash is not the hash of the call.")
    # An older companion may mask less than this server does.
    shown, withheld = exhibit(call)
    waiting = select(func.count()).where(ApprovalRow.host_id == host_id, ApprovalRow.outcome.is_(None))
    if db.scalars(waiting).one() >= MAX_WAITING:
        raise ConflictError(f"This host has {MAX_WAITING} requests waiting already.")
    row = insert(ApprovalRow).values(
        host_id=host_id,
        nonce=request.nonce,
        source=request.source,
        event_id=request.event_id,
        tool=shown["tool"],
        cwd=shown["cwd"],
        summary=fields.tool(shown["tool"], None, shown["input"]).detail,
        input=json.dumps(shown["input"]),
        input_hash=request.input_hash,
        withheld=request.withheld or withheld,
        asked_at=now,
        expires_at=now + request.wait_seconds * 1000,
        heard_at=now,
    )
    db.execute(row.on_conflict_do_nothing())
    stored = _own(db, host_id, request.nonce)
    if stored.input_hash != request.input_hash:
        raise ConflictError("This nonce belongs to another request.")
    review(db, stored, now)
    announce(db, TOPIC)
    return _verdict(stored)


def poll(db: Session, host_id: int, nonce: str) -> Verdict:
    row, now = _own(db, host_id, nonce), now_ms()
    review(db, row, now)
    if row.outcome is None and now - row.heard_at >= _HEARD_EVERY_MS:
        row.heard_at = now
    if row.decided_by and row.delivered_at is None:
        row.delivered_at = now
        announce(db, TOPIC)
    return _verdict(row)


def withdraw(db: Session, host_id: int, nonce: str) -> Verdict:
    row, now = _own(db, host_id, nonce), now_ms()
    review(db, row, now)
    if row.outcome is None:
        close(db, row, "abandoned", now)
    return _verdict(row)
