"""File events, turned into hints."""

import os
import sys
from pathlib import Path
from typing import Protocol

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from armillary.domain.vault.places import MEMORY_ROOT, on_memory_disk
from armillary.domain.vault.roots import Roots
from armillary.indexer.hints import HintSink


class Watcher(Protocol):
    @property
    def failure(self) -> str | None:
        """Why events cannot be had, once that is so."""

    def watch(self, folder: str) -> None:
        """Called for each folder of the vault, before each time it is listed."""

    def close(self) -> None: ...


def open_watcher(root: Path, hints: HintSink) -> Watcher:
    if sys.platform == "linux":
        from armillary.indexer.inotify import FolderWatcher

        return FolderWatcher(root, hints)
    return TreeWatcher(root, hints)


class RootsWatcher:
    """A watcher for the vault and one for the memory folder, as one."""

    def __init__(self, roots: Roots, hints: HintSink) -> None:
        self._vault, self._memory = open_watcher(roots.vault, hints), open_watcher(roots.memory, _MemoryHints(hints))

    @property
    def failure(self) -> str | None:
        return self._vault.failure or self._memory.failure

    def watch(self, folder: str) -> None:
        if on_memory_disk(folder):
            self._memory.watch(folder[len(MEMORY_ROOT) + 1 :])
        else:
            self._vault.watch(folder)

    def close(self) -> None:
        self._vault.close()
        self._memory.close()


class _MemoryHints:
    def __init__(self, hints: HintSink) -> None:
        self._hints = hints

    def add(self, path: str, *, folder: bool = False, removal: bool = False) -> None:
        self._hints.add(f"{MEMORY_ROOT}/{path}".rstrip("/"), folder=folder, removal=removal)


class TreeWatcher(FileSystemEventHandler):
    """For systems where one watch covers a whole tree at no cost, as on macOS."""

    def __init__(self, root: Path, hints: HintSink) -> None:
        self.failure: str | None = None
        self._root, self._hints = os.path.realpath(root), hints
        self._observer = Observer()

    def watch(self, folder: str) -> None:
        if not folder and not self.failure and not self._observer.is_alive() and Path(self._root).is_dir():
            try:
                self._observer.schedule(self, self._root, recursive=True)
                self._observer.start()
            except OSError as error:
                self.failure = error.strerror or str(error)

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type in ("opened", "closed_no_write") or (event.is_directory and event.event_type == "modified"):
            return
        for path in filter(None, (event.src_path, event.dest_path)):
            relative = os.fsdecode(path).removeprefix(self._root).lstrip("/")
            removal = event.event_type in ("deleted", "moved")
            self._hints.add(relative, folder=event.is_directory, removal=removal)

    def close(self) -> None:
        self._observer.stop()
