"""Notices which streams have changed since they were last sent whole."""

from __future__ import annotations

import time
from collections.abc import Iterator

from armillary_companion.state import Config, State
from armillary_companion.transcripts.sources import streams
from armillary_companion.transcripts.streams import Stream

LOOK_SECONDS = 0.5
_SLICE_SECONDS = 0.05
_REST_PER_SECOND_LISTED = 50
"""So listing takes a fiftieth of a core at most, however long the history is."""
_LIVE_SECONDS = 3_600
_MAX_LIVE = 200
_SAVE_SECONDS = 60


def key_of(stream: Stream) -> str:
    return f"{stream.source}/{stream.name}"


class Watch:
    """What it saves only spares the next sender from asking the server about every stream."""

    def __init__(self, state: State, grounds: str) -> None:
        kept = state.recall("transcripts")
        self._state, self._grounds = state, grounds
        is_current = kept.get("grounds") == grounds and isinstance(kept.get("sent"), dict)
        self._sent: dict[str, str] = kept["sent"] if is_current else {}
        self.changed: dict[str, Stream] = {}
        self._listing: Iterator[Stream] | None = None
        self._listed: list[Stream] = []
        self._live: list[Stream] | None = None
        self._spent = self._list_at = self._look_at = self._save_at = 0.0
        self._is_saved = True

    def _note(self, stream: Stream) -> None:
        if self._sent.get(key_of(stream)) != stream.signature:
            self.changed[key_of(stream)] = stream

    def _list(self, config: Config) -> None:
        began = time.monotonic()
        self._listing = self._listing or streams(config)
        for stream in self._listing:
            self._listed.append(stream)
            self._note(stream)
            if time.monotonic() - began > _SLICE_SECONDS:
                self._spent += time.monotonic() - began
                return
        listed, spent = self._listed, self._spent + time.monotonic() - began
        self._listing, self._listed, self._spent = None, [], 0.0
        self._list_at = time.monotonic() + max(LOOK_SECONDS, spent * _REST_PER_SECOND_LISTED)
        self._sent = {key: self._sent[key] for key in map(key_of, listed) if key in self._sent}
        recent = (stream for stream in listed if stream.modified > time.time() - _LIVE_SECONDS)
        self._live = sorted(recent, key=lambda stream: -stream.modified)[:_MAX_LIVE]

    def look(self, config: Config) -> bool:
        """Does a short piece of looking. Returns True until it has seen every stream once."""
        if time.monotonic() >= self._list_at:
            self._list(config)
        if self._live is not None and time.monotonic() >= self._look_at:
            self._look_at = time.monotonic() + LOOK_SECONDS
            for stream in filter(None, (stream.look() for stream in self._live if stream.look)):
                self._note(stream)
        return self._live is None

    def settle(self, stream: Stream) -> None:
        """Nothing more is to be sent until it changes."""
        if self.changed.get(key_of(stream), stream).signature == stream.signature:
            self.changed.pop(key_of(stream), None)
        self._sent[key_of(stream)], self._is_saved = stream.signature, False

    def save(self) -> None:
        if not self._is_saved and time.monotonic() >= self._save_at:
            self._state.remember("transcripts", {"grounds": self._grounds, "sent": self._sent})
            self._is_saved, self._save_at = True, time.monotonic() + _SAVE_SECONDS
