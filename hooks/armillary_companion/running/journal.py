"""A run's folder, which holds what it wrote and how it ended until the server has both.

The journal is lines of ASCII JSON, each with the stamps that hooks use and one of `start`, `row` (of the result
stream), `text` (any other output), `note` (the runner's own) or `end`.
"""

from __future__ import annotations

import json
import os
import shutil
import threading
import time
from collections import deque
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from armillary_companion.emit import boot_id, monotonic_tick
from armillary_companion.sending.spool import Boots, Spooled
from armillary_companion.state import State, write_whole

VERSION = 1
HEAD_BYTES = 8 << 20
TAIL_BYTES = 1 << 20
"""Past the head only the last lines are kept, since the verdict is among them."""
PIECE_BYTES = 256 << 10
_boot = cache(boot_id)


def runs_folder(state: State) -> Path:
    return state.folder / "runs"


def _stored(path: Path) -> dict[str, Any] | None:
    with suppress(OSError, ValueError):
        if isinstance(value := json.loads(path.read_bytes()), dict):
            return value
    return None


def address(folder: Path, url: str) -> None:
    """Names the only server that may be sent this run."""
    write_whole(folder / "run.json", json.dumps({"version": VERSION, "url": url}).encode())


class Journal:
    def __init__(self, state: State, ticket: str) -> None:
        self.ticket, self.folder = ticket, runs_folder(state) / ticket
        self._lines, self._boots, self._lock = self.folder / "journal", Boots(state), threading.Lock()
        self._tail: deque[bytes] = deque()
        self._tail_bytes = self._left_out = 0
        self.url = (_stored(self.folder / "run.json") or {}).get("url")
        self.ending = _stored(self.folder / "ending.json")
        self.ended = threading.Event()
        self.size = 0
        with suppress(OSError):
            # A power cut may have left half a line.
            self.size = self._lines.read_bytes().rfind(b"\n") + 1

    @classmethod
    def begin(cls, state: State, ticket: str, url: str) -> Journal:
        """Once this returns, even a reboot cannot make the host ask for the run again."""
        draft = runs_folder(state) / f".{ticket}"
        draft.mkdir(0o700, exist_ok=True)
        address(draft, url)
        write_whole(draft / "journal", b"")
        draft.rename(runs_folder(state) / ticket)
        with suppress(OSError):
            folder = os.open(runs_folder(state), os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
        return cls(state, ticket)

    def _line(self, kind: str, value: Any) -> bytes:
        tick, wall = monotonic_tick(), time.time_ns()
        boot = self._boots.of(Spooled(self.ticket, "", _boot(), tick, wall, {}))
        entry = {"boot": boot, "tick": tick, "wall": wall // 1_000_000, kind: value}
        return json.dumps(entry, separators=(",", ":")).encode() + b"\n"

    def _write(self, content: bytes, *, durably: bool = False) -> bool:
        try:
            with self._lines.open("r+b") as file:
                file.seek(self.size)
                file.write(content)
                file.truncate()
                if durably:
                    os.fsync(file.fileno())
        except OSError:
            return False
        self.size += len(content)
        return True

    def add(self, kind: str, value: Any) -> None:
        """A full disk counts as a full head, and does not stop the run."""
        with self._lock:
            line = self._line(kind, value)
            if self.ending or (not self._tail and self.size + len(line) <= HEAD_BYTES and self._write(line)):
                return
            self._tail.append(line)
            self._tail_bytes += len(line)
            while self._tail_bytes > TAIL_BYTES and len(self._tail) > 1:
                self._tail_bytes -= len(self._tail.popleft())
                self._left_out += 1

    def end(self, how: str, reason: str | None = None, exit_code: int | None = None) -> None:
        with self._lock:
            if self._left_out:
                self._tail.appendleft(self._line("note", f"{self._left_out:,} lines are left out: it wrote too much"))
            self._write(b"".join([*self._tail, self._line("end", {})]), durably=True)
            ending = {"how": how, "reason": reason, "exitCode": exit_code}
            with suppress(OSError):
                write_whole(self.folder / "ending.json", json.dumps(ending).encode())
            self.ending = ending
        self.ended.set()

    def piece(self, offset: int) -> tuple[bytes, dict[str, Any] | None]:
        """Whole lines from `offset`, and the ending if no more follow."""
        with self._lock:
            size, ending = self.size, self.ending
        lines = b""
        if offset < size:
            with self._lines.open("rb") as file:
                file.seek(offset)
                lines = (file.read(PIECE_BYTES) + file.readline())[: size - offset]
        return lines, ending if offset + len(lines) >= size else None

    def discard(self) -> None:
        # Renamed first: half a folder would pass for a run that was cut short.
        with suppress(OSError):
            shutil.rmtree(self.folder.replace(self.folder.with_name(f".{self.ticket}")))


def tickets(state: State) -> list[str]:
    """Of the runs that are under way, or whose result the server has yet to take."""
    return sorted(folder.name for folder in runs_folder(state).glob("[0-9a-f]" * 32))
