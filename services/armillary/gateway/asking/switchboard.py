"""Hands the workers' notices to the requests that wait for them, over one subscription."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field

from armillary.domain.ask.pieces import Pieces
from armillary.domain.ask.queue import TOPIC
from armillary.infra import bus


@dataclass
class Inbox:
    pieces: Pieces = field(default_factory=Pieces)
    row_changed: bool = False
    wake: asyncio.Event = field(default_factory=asyncio.Event)


class Switchboard:
    def __init__(self) -> None:
        self._inboxes: dict[str, Inbox] = {}

    @contextmanager
    def inbox(self, ask_id: str) -> Iterator[Inbox]:
        self._inboxes[ask_id] = Inbox()
        try:
            yield self._inboxes[ask_id]
        finally:
            del self._inboxes[ask_id]

    async def _listen(self) -> None:
        async for notice in bus.listen_async([TOPIC]):
            if notice is not bus.CONNECTED and (inbox := self._inboxes.get(notice.data["id"])):
                if "text" in notice.data:
                    inbox.pieces.add(notice.data["at"], notice.data["text"])
                else:
                    inbox.row_changed = True
                inbox.wake.set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Switchboard"]:
        listening = asyncio.create_task(self._listen())
        try:
            yield self
        finally:
            listening.cancel()
            await asyncio.gather(listening, return_exceptions=True)
