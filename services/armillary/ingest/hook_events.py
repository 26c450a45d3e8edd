"""Events that a script or an HTTP hook posts directly."""

from anyio import to_thread
from fastapi import APIRouter, Request, Response

from armillary.domain.access.scopes import Scope
from armillary.domain.access.tokens import authenticate, bearer
from armillary.domain.hosts.models import DIRECT
from armillary.domain.sessions.events import DEFAULT_SOURCE, check_source, posted_event
from armillary.infra.web import read_body
from armillary.ingest.writer import Writer

router = APIRouter()
MAX_BODY = 32 * 1024 * 1024
_PARSED_IN_PLACE = 32 * 1024


@router.post("/api/hook-event", status_code=204)
async def hook_event(request: Request) -> Response:
    caller = await authenticate(bearer(request.headers.get("authorization")))
    caller.require(Scope.INGEST)
    host_id = caller.host_id or DIRECT
    source = check_source(request.query_params.get("source", DEFAULT_SOURCE))
    body = await read_body(request, MAX_BODY)
    if len(body) <= _PARSED_IN_PLACE:
        event = posted_event(host_id, source, body)
    else:
        event = await to_thread.run_sync(posted_event, host_id, source, body)
    writer: Writer = request.state.writer
    await writer.store([event])
    return Response(status_code=204)
