"""The routes of a host's runner."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import TypeVar

from anyio import to_thread
from fastapi import APIRouter, Request
from sqlalchemy.orm import Session

from armillary.domain.crons.runners import claims, protocol, roster
from armillary.domain.crons.runners.protocol import Answer, Standing
from armillary.domain.crons.runs import TOPIC
from armillary.domain.hosts.contact import skew_of
from armillary.infra.bus import listen_async
from armillary.infra.db import transaction
from armillary.ingest.hosts import HostCall, read_json

router = APIRouter(prefix="/api/host/runs")
HOLD_SECONDS = 4
"""Less than a stopping service waits for its requests, so that none is cut off."""
Result = TypeVar("Result")


async def _do(action: Callable[[Session], Result]) -> Result:
    def run() -> Result:
        with transaction() as db:
            return action(db)

    return await to_thread.run_sync(run)


async def _wait_for_work(host_id: int) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(HOLD_SECONDS), aclosing(listen_async([TOPIC])) as notices:
            async for _ in notices:
                if await _do(lambda db: claims.has_work(db, host_id)):
                    return


@router.post("/claim")
async def claim(request: Request, call: HostCall) -> Answer:
    """With nothing to give, it answers once there is, but gives nothing: by then the laptop may be asleep."""
    given = await read_json(request, protocol.Claim, protocol.MAX_OFFER)
    answer = await _do(lambda db: claims.claim_run(db, call.host_id, given, call.arrived))
    if not (answer.run or answer.spent):
        await _wait_for_work(call.host_id)
    return answer


@router.post("/report")
async def report(request: Request, call: HostCall) -> Standing:
    given, skew = (
        await read_json(request, protocol.Progress, protocol.MAX_PROGRESS),
        skew_of(call.contact, call.arrived),
    )
    return await _do(lambda db: claims.take_progress(db, call.host_id, given, skew, call.arrived))


@router.post("/offer")
async def offer(request: Request, call: HostCall) -> protocol.OfferChange:
    given = await read_json(request, protocol.OfferChange, protocol.MAX_OFFER)
    await _do(lambda db: roster.set_offer(db, call.host_id, given.offer))
    return given
