"""`/mcp`. The SDK would add a third to the gateway's start and a fifth to its memory, so it waits for a client."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from anyio import to_thread
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from armillary.gateway.gate import MCP


class McpHost:
    def __init__(self) -> None:
        self._serving: asyncio.Task[None] | None = None
        self._app: asyncio.Future[ASGIApp] = asyncio.get_running_loop().create_future()

    async def _serve(self) -> None:
        """The SDK's task group must be entered and left by one task, which outlives any request."""
        try:
            server = await to_thread.run_sync(import_module, "armillary.gateway.mcp.server")
            async with server.running() as app:
                self._app.set_result(app)
                await asyncio.Event().wait()
        except Exception as error:
            failed, self._app, self._serving = self._app, asyncio.get_running_loop().create_future(), None
            if not failed.done():
                failed.set_exception(error)
            raise

    async def app(self) -> ASGIApp:
        self._serving = self._serving or asyncio.create_task(self._serve())
        return await asyncio.shield(self._app)

    @asynccontextmanager
    async def running(self) -> AsyncIterator["McpHost"]:
        try:
            yield self
        finally:
            if serving := self._serving:
                serving.cancel()
                await asyncio.gather(serving, return_exceptions=True)


class _Endpoint:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = await scope["state"]["mcp"].app()
        await app(scope, receive, send)


route = Route(MCP, _Endpoint(), methods=["POST"])
