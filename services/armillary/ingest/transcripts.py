"""The route that takes rows of a host's transcripts."""

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Request

from armillary.domain.hosts.archive import companion_build
from armillary.domain.hosts.contact import skew_of
from armillary.domain.hosts.roster import find_host
from armillary.domain.transcripts import shipments
from armillary.domain.transcripts.shipments import TranscriptReceipt
from armillary.domain.transcripts.store import store_pieces
from armillary.infra.db import transaction
from armillary.infra.errors import InvalidInputError
from armillary.infra.web import read_body
from armillary.ingest.hosts import Call, HostCall

router = APIRouter(prefix="/api/host")
_AT_ONCE = CapacityLimiter(2)
"""Many hosts may backfill together, and hook events need connections and the processor too."""


def _store(call: Call, body: bytes) -> TranscriptReceipt:
    receipt = call.receipt()
    with transaction() as db:
        masked = find_host(db, call.host_id).report.get("build") == companion_build()
    pieces = shipments.read_shipment(body, masked=masked)
    with transaction() as db:
        marks = store_pieces(db, call.host_id, pieces, skew_of(call.contact, call.arrived), call.arrived)
    return TranscriptReceipt(**dict(receipt), marks=marks)


@router.post("/transcripts")
async def transcripts(request: Request, call: HostCall, version: int) -> TranscriptReceipt:
    """Answers only after the commit."""
    if version != shipments.VERSION:
        raise InvalidInputError(f"This server cannot read transcripts of version {version}. Upgrade it.")
    body = await read_body(request, shipments.MAX_COMPRESSED)
    with request.state.files.giving_way(body):
        return await to_thread.run_sync(_store, call, body, limiter=_AT_ONCE)
