"""File events, turned into hints."""

import os
import sys
from pathlib import Path
from typing import Protocol

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from armillary.indexer.hints import HintQueue


class Watcher(Protocol):
    failure: str | None
    """Why events cannot be had, once that is so."""

    def watch(self, folder: str) -> None:
        """Called for each folder of the vault, before each time it is listed."""

    def close(self) -> None: ...


def open_watcher(root: Path, hints: HintQueue) -> Watcher:
    if sys.platform == "linux":
        from armillary.indexer.inotify import FolderWatcher

        return FolderWatcher(root, hints)
    return TreeWatcher(root, hints)


class TreeWatcher(FileSystemEventHandler):
    """For systems where one watch covers a whole tree at no cost, as on macOS."""

    def __init__(self, root: Path, hints: HintQueue) -> None:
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
