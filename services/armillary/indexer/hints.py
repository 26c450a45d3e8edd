"""Where the disk may have changed. A hint is only a reason to look."""

import threading
import time
from dataclasses import dataclass, field
from typing import Protocol

QUIET_SECONDS = 0.015
QUIET_AFTER_REMOVAL_SECONDS = 0.08
"""An editor that saves by moving the old file away writes the new one within this time."""
LONGEST_WAIT_SECONDS = 0.5
MAX_FOLDERS = 50
MAX_FILES = 5_000


@dataclass(slots=True)
class Hints:
    """Paths as the disk spells them. The folder `""` is all of both roots."""

    files: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.files or self.folders)


class HintSink(Protocol):
    def add(self, path: str, *, folder: bool = False, removal: bool = False) -> None: ...


class HintQueue:
    """Filled by the watcher's thread, and emptied by the indexer's once a burst has settled."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._awake = threading.Event()
        self._hints = Hints()
        self._quiet_at = 0.0

    def add(self, path: str, *, folder: bool = False, removal: bool = False) -> None:
        with self._lock:
            (self._hints.folders if folder else self._hints.files).add(path)
            if len(self._hints.folders) > MAX_FOLDERS or len(self._hints.files) > MAX_FILES:
                self._hints = Hints(folders={""})
            quiet = QUIET_AFTER_REMOVAL_SECONDS if removal else QUIET_SECONDS
            self._quiet_at = max(self._quiet_at, time.monotonic() + quiet)
        self._awake.set()

    def wake(self) -> None:
        self._awake.set()

    def take(self, timeout: float) -> Hints:
        self._awake.wait(timeout)
        latest = time.monotonic() + LONGEST_WAIT_SECONDS
        while (pause := min(self._quiet_at, latest) - time.monotonic()) > 0:
            time.sleep(pause)
        with self._lock:
            self._awake.clear()
            hints, self._hints = self._hints, Hints()
        return hints
