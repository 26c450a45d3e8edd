"""Moves events from the spool to the outbox to the server, deleting each copy only once the next one is safe.

A crash at any point can only repeat an event, which the server knows by its id.
"""

from __future__ import annotations

import time
from typing import Any

from armillary_companion.errors import RefusedError
from armillary_companion.link import Link
from armillary_companion.sending import outbox, spool
from armillary_companion.sending.outbox import Batch
from armillary_companion.sending.sealing import Sealer
from armillary_companion.state import State

REFUSED_SECONDS = 30
_REFUSED_SPACING_SECONDS = 2


def backlog(state: State) -> int:
    return len(spool.waiting(state)) + sum(batch.events for batch in outbox.batches(state.outbox))


class Sender:
    """Make one only while holding the sender's lock."""

    def __init__(self, state: State) -> None:
        config = state.config()
        self.state, self.link, self.sealer = state, Link(config.url, config.token), Sealer(state)
        self.refusal: RefusedError | None = None
        self.stored = 0
        self._refused_until: dict[Batch, float] = {}
        self._epoch = state.recall("epoch").get("value")

    def call(self, route: str, body: bytes | dict[str, Any], carrying: int = 0, **query: int) -> dict[str, Any]:
        """Posts to a host route that answers with the epoch. `carrying` is how much of the backlog it holds."""
        counts = {"backlog": max(0, backlog(self.state) - carrying), "dropped": self.state.dropped()}
        reply = self.link.call(route, body, "epoch", **counts, **query)
        if reply["epoch"] != self._epoch:
            outbox.requeue(self.state)
            self._epoch = reply["epoch"]
            self.state.remember("epoch", {"value": self._epoch})
        return reply

    def _post(self, body: bytes, events: int) -> None:
        rejected = self.call("events", body, events, version=outbox.VERSION).get("rejected", 0)
        self.state.drop(rejected)
        self.stored += events - rejected

    def seal(self, *, online: bool = True) -> bool:
        """Seals one batch, and says whether the spool had anything."""
        names = spool.waiting(self.state)
        if not names:
            return False
        sealed = self.sealer.seal(names)
        if sealed.events:
            try:
                outbox.put(self.state.outbox, names[0].partition("-")[0], sealed.events, sealed.size, sealed.body)
            except OSError:
                # The disk is full. Sending from memory is how the spool can still be emptied.
                if not online:
                    raise
                self._post(sealed.body, sealed.events)
        for name in sealed.used:
            (self.state.spool / name).unlink(missing_ok=True)
        self.state.drop(sealed.unreadable)
        return True

    def _set_aside(self, refused: list[Batch]) -> None:
        """Each is tried again alone, so that one at fault holds up no other: at once if it had company.

        Later tries are spaced out, or a server that refuses everything would be asked without pause.
        """
        retry = 0.0
        if len(refused) == 1:
            latest = max(self._refused_until.values(), default=0)
            retry = max(time.monotonic() + REFUSED_SECONDS, latest + _REFUSED_SPACING_SECONDS)
        self._refused_until.update(dict.fromkeys(refused, retry))

    def _send(self, group: list[Batch]) -> None:
        bodies = {batch: body for batch in group if (body := batch.read())}
        for damaged in (batch for batch in group if batch not in bodies):
            damaged.path.unlink()
            self.state.drop(damaged.events)
        if not bodies:
            return
        try:
            self._post(b"".join(bodies.values()), sum(batch.events for batch in bodies))
        except RefusedError as refusal:
            self.refusal = refusal
            self._set_aside(list(bodies))
            return
        for batch in bodies:
            outbox.retire(self.state, batch)
            if self._refused_until.pop(batch, None):
                # What was refused is now taken, so the rest need not wait their turns.
                self._refused_until.clear()
        if not self._refused_until:
            self.refusal = None

    def send(self) -> bool:
        """Makes one request, and says whether there was one to make. Raises `AwayError`."""
        found, now = outbox.batches(self.state.outbox), time.monotonic()
        fresh = (batch for batch in found if batch not in self._refused_until)
        again = ([batch] for batch in found if self._refused_until.get(batch, now + 1) <= now)
        group = next(outbox.grouped(fresh), None) or next(again, None)
        if group:
            self._send(group)
        return group is not None
