"""Fans live updates out to browsers: one subscription, one read and one encoding, however many listen."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import Any

import structlog
from anyio import to_thread
from pydantic import BaseModel

from armillary.infra import bus
from armillary.infra.db import OUTAGES

log = structlog.get_logger()
COALESCE_SECONDS = 0.1
MAX_WAITING_FRAMES = 256
MAX_WAITING_BYTES = 4 * 1024 * 1024

Render = Callable[[list[Any]], BaseModel | None]
"""Makes one event from the data of the notices since the last one, or None for no event. Runs in a thread."""


@dataclass(frozen=True)
class Topic:
    """A topic on the bus, and the SSE event of the same name."""

    name: str
    changes: Render
    """For clients of `/events?changes=1`."""
    plain: Render | None = None
    """For all other clients. None sends them nothing."""
    plain_seconds: float = COALESCE_SECONDS
    """The least time between two plain events."""
    seconds: float = COALESCE_SECONDS
    """The least time between two calls of `changes`."""
    follows: tuple[str, ...] = ()
    """Other topics whose notices count as this one's."""
    idle_seconds: float | None = None
    """After this long with no notice, `changes` is called with none."""


def frame(event: str, data: str = "{}") -> bytes:
    return f"event: {event}\ndata: {data}\n\n".encode()


SYNC = frame("sync")
"""Tells a client that it may have missed something, and should refetch."""


class Client:
    """One stream's bounded queue. Frames are shared between clients, not copied."""

    def __init__(self) -> None:
        self._frames: deque[bytes] = deque()
        self._bytes = 0
        self._wake = asyncio.Event()
        self.dropped = False

    def offer(self, data: bytes) -> None:
        if len(self._frames) >= MAX_WAITING_FRAMES or self._bytes > MAX_WAITING_BYTES:
            self.dropped = True
            self._frames.clear()
        if not self.dropped:
            self._frames.append(data)
            self._bytes += len(data)
        self._wake.set()

    async def take(self) -> bytes | None:
        """The next frame, or None once the client has fallen too far behind."""
        while not self._frames and not self.dropped:
            self._wake.clear()
            await self._wake.wait()
        if self.dropped:
            return None
        self._bytes -= len(self._frames[0])
        return self._frames.popleft()


@dataclass
class _Lane:
    """One topic on its way to one audience. The first notice after a quiet spell goes at once."""

    name: str
    render: Render
    seconds: float
    audience: set[Client]
    follows: tuple[str, ...] = ()
    idle_seconds: float | None = None
    pending: list[Any] = field(default_factory=list)
    wake: asyncio.Event = field(default_factory=asyncio.Event)

    def notice(self, data: Any) -> None:
        if self.audience:
            self.pending.append(data)
            self.wake.set()

    def _encode(self, notices: list[Any]) -> bytes | None:
        try:
            event = self.render(notices)
        except OUTAGES:
            return SYNC
        except Exception:
            log.exception("a live update could not be made", topic=self.name)
            return SYNC
        return frame(self.name, event.model_dump_json()) if event else None

    async def run(self) -> None:
        while True:
            try:
                async with asyncio.timeout(self.idle_seconds):
                    await self.wake.wait()
            except TimeoutError:
                if not self.audience:
                    continue
            self.wake.clear()
            notices, self.pending = self.pending, []
            if data := await to_thread.run_sync(self._encode, notices):
                for client in self.audience:
                    client.offer(data)
            await asyncio.sleep(self.seconds)


class Hub:
    def __init__(self, topics: Sequence[Topic]) -> None:
        self._plain: set[Client] = set()
        self._changes: set[Client] = set()
        self._lanes = [_Lane(t.name, t.changes, t.seconds, self._changes, t.follows, t.idle_seconds) for t in topics]
        self._lanes += [_Lane(t.name, t.plain, t.plain_seconds, self._plain) for t in topics if t.plain]

    @contextmanager
    def client(self, *, changes: bool) -> Iterator[Client]:
        audience, client = self._changes if changes else self._plain, Client()
        audience.add(client)
        try:
            yield client
        finally:
            audience.discard(client)

    async def _listen(self) -> None:
        async for notice in bus.listen_async(
            sorted({name for lane in self._lanes for name in (lane.name, *lane.follows)})
        ):
            if notice is bus.CONNECTED:
                for client in self._plain | self._changes:
                    client.offer(SYNC)
            for lane in self._lanes:
                if notice.topic in (lane.name, *lane.follows):
                    lane.notice(notice.data)

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Hub"]:
        tasks = [asyncio.create_task(work) for work in (self._listen(), *(lane.run() for lane in self._lanes))]
        try:
            yield self
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
