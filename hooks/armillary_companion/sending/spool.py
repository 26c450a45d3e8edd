"""Reads the files that the hook wrote: a line of stamps, then the payload as it came."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from armillary_companion.emit import FORMAT
from armillary_companion.sending.salvage import read_payload
from armillary_companion.state import State

UNKNOWN_BOOT = "-"
_REBOOT_NS = 5 * 10**9
_ABANDONED_SECONDS = 3600


class Spooled(NamedTuple):
    id: str
    source: str
    boot: str
    tick: int
    wall_ns: int
    payload: dict[str, Any]


def waiting(state: State) -> list[str]:
    """Oldest first."""
    return sorted(name for name in os.listdir(state.spool) if "." not in name)  # noqa: PTH208 - polled often


def read_spooled(path: Path) -> Spooled | None:
    """None for a file that holds no event, such as one that a power cut emptied."""
    try:
        stamps, _, body = path.read_bytes().partition(b"\n")
        version, source, boot, tick, wall, cut = stamps.decode().split(" ")
        payload = read_payload(body[: int(cut)], body[int(cut) :]) if int(version) == FORMAT else None
        event_id = path.name.partition("-")[0]
        return None if payload is None else Spooled(event_id, source, boot, int(tick), int(wall), payload)
    except (OSError, ValueError):
        return None


def sweep_drafts(state: State) -> None:
    """Removes what a killed hook or sender left half written."""
    for folder in (state.spool, state.outbox, state.sent):
        for draft in folder.glob("*.part"):
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                    draft.unlink()
                    state.drop(1 if folder == state.spool else 0)


class Boots:
    """Names boots where the system does not, from when each began: the wall clock less the monotonic one.

    A reboot always moves that later. So does a clock that is put forward, harmlessly, as boots are ordered by the wall
    clock. A clock that is put back stays in its boot, where the monotonic one keeps the order.
    """

    def __init__(self, state: State) -> None:
        self._state, self._current = state, state.recall("boot")

    def of(self, event: Spooled) -> str:
        if event.boot != UNKNOWN_BOOT:
            return event.boot
        began, known = event.wall_ns - event.tick, self._current.get("began")
        if known is None or abs(began - known) > _REBOOT_NS:
            is_new = known is None or began > known
            self._current = {"id": event.id if is_new else self._current["id"], "began": began}
            self._state.remember("boot", self._current)
        return str(self._current["id"])
