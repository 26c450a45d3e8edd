"""Streams hook traffic on to ingest, which authenticates it and sets its limits."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx
from fastapi import Request, Response
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from armillary.infra.settings import get_settings
from armillary.infra.web import error_response

RELAYED = ("/api/hook-event", "/api/host/")
_REQUEST_HEADERS = (b"authorization", b"content-encoding", b"content-length", b"content-type")
_REPLY_HEADERS = ("content-type", "retry-after", "www-authenticate", "allow")
_TIMEOUTS = httpx.Timeout(60, connect=2).as_dict()


@asynccontextmanager
async def ingest_connections() -> AsyncIterator[httpx.AsyncHTTPTransport]:
    # Idle connections close before ingest would close them, so a request is never sent into a closing one.
    async with httpx.AsyncHTTPTransport(limits=httpx.Limits(max_connections=64, keepalive_expiry=30)) as transport:
        yield transport


async def _relay(request: Request) -> Response:
    transport: httpx.AsyncHTTPTransport = request.state.ingest
    try:
        reply = await transport.handle_async_request(
            httpx.Request(
                request.method,
                f"{get_settings().ingest_url}{request.scope['raw_path'].decode('latin-1')}?{request.url.query}",
                headers=[header for header in request.headers.raw if header[0] in _REQUEST_HEADERS],
                content=request.stream(),
                extensions={"timeout": _TIMEOUTS},
            )
        )
        body = await reply.aread()
    except (ClientDisconnect, httpx.InvalidURL, UnicodeError):
        return error_response(400, "The request was cut short or its address is not valid.")
    except httpx.HTTPError:
        return error_response(503, "The ingest service is not answering. Send this again in a moment.")
    headers = {name: reply.headers[name] for name in _REPLY_HEADERS if name in reply.headers}
    return Response(body, reply.status_code, headers)


class Relay:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        relayed = scope["type"] == "http" and scope["path"].startswith(RELAYED)
        answer = await _relay(Request(scope, receive)) if relayed else self.app
        await answer(scope, receive, send)
