"""When the sender looks for new rows, and how it sends them. The server holds the offsets."""

from __future__ import annotations

import gzip
import hashlib
import json
import time
from collections import ChainMap
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple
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
BYTES_AT_ONCE = 2 << 20
_BYTES_BETWEEN_EVENTS = 512 << 10
"""Events wait for a request that is under way, so it is kept short while any are coming."""
_EVENTS_RECENT_SECONDS = 10
_STREAMS_AT_ONCE = 100
_ASKED_AT_ONCE = 1_000
_ASIDE_SECONDS = 300


class _Part(NamedTuple):
    stream: Stream
    after: Mark
    end: Mark
    more: bool


class _Load(NamedTuple):
    """One request."""

    config: Config
    parts: list[_Part]
    body: bytes


def _header(stream: Stream, **fields: Any) -> bytes:
    return storable(json.dumps({"source": stream.source, "name": stream.name, **fields}, ensure_ascii=False)).encode()


def _lines(sender: Sender, config: Config, stream: Stream, after: Mark, piece: Piece) -> list[bytes]:
    """No row leaves the host without passing through here."""
    lines = clean(piece.lines)
    if config.metadata_only:
        lines = [line_of(metadata_of_row(row_of(line), config.token)) for line in lines]
    repo = sender.sealer.repos.around(piece.folder) if piece.folder else None
    place = {"cwd": piece.folder, "repo": repo._asdict() if repo else None}
    marks = {"after": after._asdict(), "end": piece.end._asdict(), "restarts": piece.restarts}
    return [_header(stream, rows=len(lines), **marks, **place), *lines]


def _packed(lines: Iterable[bytes]) -> bytes:
    return gzip.compress(b"\n".join(lines), 1, mtime=0)


class _Shipping:
    def __init__(self, sender: Sender, grounds: str) -> None:
        self.grounds, self.watch = grounds, Watch(sender.state, grounds)
        self.marks: dict[str, Mark] = {}
        self.closed: set[str] = set()
        """Excluded here, deleted on the server, or no transcript."""
        self.alone: set[str] = set()
        self.ahead: _Load | None = None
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

    def _note(self, streams: list[Stream], reply: dict[str, Any]) -> None:
        for stream, mark in zip(streams, reply["marks"]):
            self.marks[key_of(stream)] = Mark(mark["offset"], mark["proof"])
            if mark["closed"]:
                self.closed.add(key_of(stream))

    def _is_busy(self, sender: Sender) -> bool:
        if sender.stored != self.events[0]:
            self.events = (sender.stored, time.monotonic())
        return time.monotonic() - self.events[1] < _EVENTS_RECENT_SECONDS

    def _load(self, sender: Sender, config: Config, due: list[Stream], marks: Mapping[str, Mark]) -> _Load:
        left, parts, lines = _BYTES_BETWEEN_EVENTS if self._is_busy(sender) else BYTES_AT_ONCE, [], []
        for stream in due[: 1 if due and key_of(due[0]) in self.alone else _STREAMS_AT_ONCE]:
            key = key_of(stream)
            if key not in marks or left <= 0:
                break
            try:
                piece = stream.read(marks[key], left)
                left = 0 if piece.more else left - sum(max(len(line), 100) for line in piece.lines)
                hidden = is_hidden(stream.source, piece, sender.sealer.exclusions, config.exclude)
                if hidden is False and piece.lines:
                    lines += _lines(sender, config, stream, marks[key], piece)
                    parts.append(_Part(stream, marks[key], piece.end, piece.more))
                    continue
                if hidden:
                    self.closed.add(key)
                # When reading ahead, the server has yet to take what came before.
                if marks[key] == self.marks[key]:
                    self.watch.settle(stream)
            except FileNotFoundError:
                self.watch.settle(stream)
            except Exception as error:  # Whatever one transcript does to us, it must not stop the others.
                self._set_aside(stream, error)
        return _Load(config, parts, _packed(lines))

    def _load_after(self, sender: Sender, load: _Load, due: list[Stream]) -> _Load:
        """What will be next if the server takes `load`."""
        ends = {key_of(part.stream): part.end for part in load.parts}
        over = {key_of(part.stream) for part in load.parts if not part.more} | self.faults.keys()
        rest = [stream for stream in due if key_of(stream) in self.watch.changed and key_of(stream) not in over]
        return self._load(sender, load.config, rest, ChainMap(ends, self.marks))

    def _fits(self, load: _Load, config: Config) -> bool:
        unmoved = all(self.marks[key_of(part.stream)] == part.after for part in load.parts)
        return bool(load.parts) and load.config == config and unmoved

    def ship(self, sender: Sender, config: Config, due: list[Stream]) -> None:
        """Makes one request. In a backfill, the next is made ready while the server works on this one."""
        if key_of(due[0]) not in self.marks:
            unknown = [stream for stream in due if key_of(stream) not in self.marks][:_ASKED_AT_ONCE]
            self._note(unknown, sender.call("transcripts", _packed(map(_header, unknown)), version=VERSION))
            return
        load, self.ahead = self.ahead, None
        if load is None or not self._fits(load, config):
            load = self._load(sender, config, due, self.marks)
        if not load.parts:
            return
        streams = [part.stream for part in load.parts]
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(sender.call, "transcripts", load.body, version=VERSION)
            ahead = None if self._is_busy(sender) else self._load_after(sender, load, due)
        try:
            self._note(streams, reply.result())
        except RefusedError as refusal:
            # Each is tried again alone, so that one at fault holds up no other.
            if len(streams) == 1:
                self._set_aside(streams[0], refusal)
            self.alone.update(map(key_of, streams))
            return
        self.ahead = ahead
        for part in load.parts:
            key = key_of(part.stream)
            self.alone.discard(key)
            if self.marks[key] == part.end and not part.more:
                self.watch.settle(part.stream)
            elif self.marks[key] == part.after and key not in self.closed:
                self._set_aside(part.stream, "the server took nothing of it")


_shippings: WeakKeyDictionary[Sender, _Shipping] = WeakKeyDictionary()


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
    current.ahead = None
    if current.faults:
        raise CompanionError(next(iter(current.faults.values()))[1])
    return False
