"""What the owner's live stream and a guest's have in common."""

from sse_starlette import EventSourceResponse
from sse_starlette.sse import SendTimeoutError
from starlette.types import Receive, Scope, Send

from armillary.gateway.hub import frame

PING_SECONDS = 15
PING = frame("ping")


class EventStream(EventSourceResponse):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        except* SendTimeoutError:
            pass  # A client that stopped reading is dropped, which is no fault of ours.
