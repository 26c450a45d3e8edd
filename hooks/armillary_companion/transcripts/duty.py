"""When the sender looks for new rows, and how it sends them. The server holds the offsets."""

from __future__ import annotations

import gzip
import hashlib
import json
import time
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

from armillary_companion.errors import CompanionError, RefusedError
from armillary_companion.scrubbing import storable
from armillary_companion.sending.sender import Sender
from armillary_companion.state import Config
from armillary_companion.transcripts.cleaning import clean, line_of, row_of
from armillary_companion.transcripts.privacy import is_hidden, metadata_of_row
from armillary_companion.transcripts.streams import Mark, Piece, Stream
from armillary_companion.transcripts.watch import Watch, key_of

VERSION = 1
BYTES_AT_ONCE = 4 << 20
_BYTES_BETWEEN_EVENTS = 512 << 10
"""Events wait for a request that is under way, so it is kept short while any are coming."""
_EVENTS_RECENT_SECONDS = 10
_STREAMS_AT_ONCE = 100
_ASKED_AT_ONCE = 1_000
_ASIDE_SECONDS = 300


class _Shipping:
    def __init__(self, sender: Sender, grounds: str) -> None:
        self.grounds, self.watch = grounds, Watch(sender.state, grounds)
        self.marks: dict[str, Mark] = {}
        self.closed: set[str] = set()
        """Excluded here, deleted on the server, or no transcript."""
        self.alone: set[str] = set()
        self.faults: dict[str, tuple[float, str]] = {}
        self.events = (sender.stored, -float(_EVENTS_RECENT_SECONDS))

    def due(self) -> list[Stream]:
        now = time.monotonic()
        self.faults = {key: fault for key, fault in self.faults.items() if fault[0] > now}
        for stream in [stream for key, stream in self.watch.changed.items() if key in self.closed]:
            self.watch.settle(stream)
        waiting = (stream for key, stream in self.watch.changed.items() if key not in self.faults)
        return sorted(waiting, key=lambda stream: -stream.modified)

    def _set_aside(self, stream: Stream, reason: object) -> None:
        self.faults[key_of(stream)] = (time.monotonic() + _ASIDE_SECONDS, f"{stream.name} is not sent: {reason}")

    def _post(self, sender: Sender, streams: list[Stream], lines: list[bytes]) -> None:
        reply = sender.call("transcripts", gzip.compress(b"\n".join(lines), 1, mtime=0), version=VERSION)
        for stream, mark in zip(streams, reply["marks"]):
            self.marks[key_of(stream)] = Mark(mark["offset"], mark["proof"])
            if mark["closed"]:
                self.closed.add(key_of(stream))

    def _pieces(self, sender: Sender, config: Config, due: list[Stream]) -> Iterator[tuple[Stream, Piece]]:
        if sender.stored != self.events[0]:
            self.events = (sender.stored, time.monotonic())
        is_busy = time.monotonic() - self.events[1] < _EVENTS_RECENT_SECONDS
        left = _BYTES_BETWEEN_EVENTS if is_busy else BYTES_AT_ONCE
        for stream in due:
            key = key_of(stream)
            if key not in self.marks or left <= 0:
                return
            try:
                piece = stream.read(self.marks[key], left)
            except FileNotFoundError:
                self.watch.settle(stream)
                continue
            except Exception as error:  # Whatever one transcript does to us, it must not stop the others.
                self._set_aside(stream, error)
                continue
            left = 0 if piece.more else left - sum(map(len, piece.lines))
            hidden = is_hidden(stream.source, piece, sender.sealer.exclusions, config.exclude)
            if hidden:
                self.closed.add(key)
            if hidden is False and piece.lines:
                yield stream, piece
            else:
                self.watch.settle(stream)

    def _lines(self, sender: Sender, config: Config, stream: Stream, piece: Piece) -> list[bytes]:
        lines = clean(piece.lines)
        if config.metadata_only:
            lines = [line_of(metadata_of_row(row_of(line), config.token)) for line in lines]
        repo = sender.sealer.repos.around(piece.folder) if piece.folder else None
        header = _header(
            stream,
            after=self.marks[key_of(stream)]._asdict(),
            end=piece.end._asdict(),
            restarts=piece.restarts,
            rows=len(lines),
            cwd=piece.folder,
            repo=repo._asdict() if repo else None,
        )
        return [header, *lines]

    def ship(self, sender: Sender, config: Config, due: list[Stream]) -> None:
        """Makes one request."""
        if key_of(due[0]) not in self.marks:
            unknown = [stream for stream in due if key_of(stream) not in self.marks][:_ASKED_AT_ONCE]
            self._post(sender, unknown, [_header(stream) for stream in unknown])
            return
        pieces = list(self._pieces(sender, config, due[: 1 if key_of(due[0]) in self.alone else _STREAMS_AT_ONCE]))
        if not pieces:
            return
        streams, before = [stream for stream, _ in pieces], dict(self.marks)
        try:
            self._post(sender, streams, [line for each in pieces for line in self._lines(sender, config, *each)])
        except (RefusedError, RecursionError) as refusal:
            # Each is tried again alone, so that one at fault holds up no other.
            if len(streams) == 1:
                self._set_aside(streams[0], refusal)
            self.alone.update(map(key_of, streams))
            return
        for stream, piece in pieces:
            key = key_of(stream)
            self.alone.discard(key)
            if self.marks[key] == piece.end and not piece.more:
                self.watch.settle(stream)
            elif self.marks[key] == before[key] and key not in self.closed:
                self._set_aside(stream, "the server took nothing of it")


_shippings: WeakKeyDictionary[Sender, _Shipping] = WeakKeyDictionary()


def _header(stream: Stream, **fields: Any) -> bytes:
    return storable(json.dumps({"source": stream.source, "name": stream.name, **fields}, ensure_ascii=False)).encode()


def transcripts(sender: Sender) -> bool:
    """Returns True while there is more to do. With a new epoch, token or exclusion it asks about every stream again."""
    config, current = sender.state.config(), _shippings.get(sender)
    grounds = json.dumps([config.token, config.exclude, sender.state.recall("epoch").get("value")])
    grounds = hashlib.sha256(grounds.encode()).hexdigest()
    if current is None or current.grounds != grounds:
        current = _shippings[sender] = _Shipping(sender, grounds)
    is_first_listing = current.watch.look(config)
    if is_first_listing:
        return True
    if due := current.due():
        current.ship(sender, config, due)
        return True
    current.watch.save()
    if current.faults:
        raise CompanionError(next(iter(current.faults.values()))[1])
    return False
