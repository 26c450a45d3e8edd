"""Turns spooled events into a batch. Nothing leaves the host without passing through here."""

from __future__ import annotations

import gzip
import json
from typing import NamedTuple

from armillary_companion.scrubbing import scrub, storable
from armillary_companion.sending.outbox import MAX_BYTES, MAX_EVENTS
from armillary_companion.sending.privacy import Exclusions, metadata_of
from armillary_companion.sending.repos import Repos
from armillary_companion.sending.spool import Boots, Spooled, read_spooled
from armillary_companion.state import Config, State

PROBE = "armillary_probe"
"""The key of the payload with which `status` tries a hook. It goes no further than the sender."""


class Sealed(NamedTuple):
    body: bytes
    events: int
    size: int
    used: list[str]
    unreadable: int


class Sealer:
    def __init__(self, state: State) -> None:
        self._state, self._boots, self.exclusions = state, Boots(state), Exclusions(state)
        self.repos = Repos(state)

    def _line(self, event: Spooled, config: Config) -> bytes | None:
        if PROBE in event.payload:
            self._state.remember("probe", {PROBE: event.payload[PROBE]})
            return None
        if self.exclusions.hides(event.source, event.payload, config.exclude):
            return None
        payload, cwd = scrub(event.payload), event.payload.get("cwd")
        repo = self.repos.around(cwd[:4096]) if isinstance(cwd, str) else None
        envelope = {
            "id": event.id,
            "source": event.source,
            "boot": self._boots.of(event),
            "tick": event.tick,
            "wall": event.wall_ns // 1_000_000,
            "repo": repo._asdict() if repo else None,
            "payload": metadata_of(payload, config.token) if config.metadata_only else payload,
        }
        return storable(json.dumps(envelope, ensure_ascii=False, separators=(",", ":"))).encode() + b"\n"

    def seal(self, names: list[str]) -> Sealed:
        """Takes as many of the spool files as fit one batch, and leaves them in place."""
        config, lines, used, size, unreadable = self._state.config(), [], [], 0, 0
        for name in names[:MAX_EVENTS]:
            used.append(name)
            try:
                event = read_spooled(self._state.spool / name)
                line = self._line(event, config) if event else None
            except Exception:  # Whatever one event does to us, it must not stop those behind it for ever.
                event = line = None
            unreadable += event is None
            if line:
                lines.append(line)
                size += len(line)
            if size >= MAX_BYTES:
                break
        return Sealed(gzip.compress(b"".join(lines), 4, mtime=0), len(lines), size, used, unreadable)
