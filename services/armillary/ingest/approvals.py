"""The routes of a hook that waits for a decision. Each answers at once, so any ingest can take the next poll."""

from collections.abc import Callable
from typing import TypeVar

from anyio import to_thread
from fastapi import APIRouter, Request
from sqlalchemy.orm import Session

from armillary.domain.approvals import asking, protocol
from armillary.domain.approvals.protocol import Ticket, Verdict
from armillary.infra.db import transaction
from armillary.ingest.hosts import Call, HostCall, read_json

router = APIRouter(prefix="/api/host/approvals")
Given = TypeVar("Given")


async def _do(action: Callable[[Session, int, Given], Verdict], call: Call, given: Given) -> Verdict:
    def run() -> Verdict:
        with transaction() as db:
            return action(db, call.host_id, given)

    return await to_thread.run_sync(run)


@router.post("")
async def open_request(request: Request, call: HostCall) -> Verdict:
    return await _do(asking.open_request, call, await read_json(request, protocol.Request, protocol.MAX_BODY))


@router.post("/poll")
async def poll(request: Request, call: HostCall) -> Verdict:
    return await _do(asking.poll, call, (await read_json(request, Ticket)).nonce)


@router.post("/withdraw")
async def withdraw(request: Request, call: HostCall) -> Verdict:
    return await _do(asking.withdraw, call, (await read_json(request, Ticket)).nonce)
