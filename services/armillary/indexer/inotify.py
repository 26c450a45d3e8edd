"""Watches each folder that the scan enters, and no other.

watchdog's own recursive watch would spend the user's inotify allowance on `.git` and `node_modules`.
"""

import errno
import os
import threading
from itertools import count
from pathlib import Path

from watchdog.observers.inotify_c import CallbackId, InotifyConstants, InotifyEvent, InotifyFD, Mask, WatchDescriptor

from armillary.indexer.hints import HintSink

_REMOVALS = InotifyConstants.IN_DELETE | InotifyConstants.IN_MOVED_FROM
_EVENTS = Mask(
    _REMOVALS
    | InotifyConstants.IN_CREATE
    | InotifyConstants.IN_MOVED_TO
    | InotifyConstants.IN_MODIFY
    | InotifyConstants.IN_ATTRIB
    | InotifyConstants.IN_CLOSE_WRITE
    | InotifyConstants.IN_MOVE_SELF
    | InotifyConstants.IN_ONLYDIR
)


class FolderWatcher:
    def __init__(self, root: Path, hints: HintSink) -> None:
        self.failure: str | None = None
        self._root, self._hints = os.fsencode(root), hints
        self._lock = threading.Lock()
        self._watches: dict[WatchDescriptor, tuple[str, CallbackId]] = {}
        self._callback_ids = count()
        self._inotify: InotifyFD | None = None
        try:
            self._inotify = InotifyFD()
            self._inotify.start()
        except OSError as error:
            self._give_up(error)

    def watch(self, folder: str) -> None:
        if self._inotify is None:
            return
        callback = CallbackId(next(self._callback_ids))
        try:
            with self._lock:
                # The kernel gives a folder the same descriptor again, so one that moved just gets its new name.
                descriptor = self._inotify.add_callback(
                    self._root + b"/" + os.fsencode(folder), _EVENTS, self, callback
                )
                if earlier := self._watches.get(descriptor):
                    self._inotify.remove_callbacks([(descriptor, earlier[1])])
                self._watches[descriptor] = (folder, callback)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.ENOMEM):
                self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        # A partial watch is of little use, and other programs need the allowance back.
        self.close()
        setting = "max_user_instances" if error.errno == errno.EMFILE else "max_user_watches"
        self.failure = f"{error.strerror}; raise fs.inotify.{setting} and restart"

    def close(self) -> None:
        if self._inotify:
            self._inotify.stop()
            self._inotify = None

    def on_event(self, event: InotifyEvent) -> None:
        with self._lock:
            watch = self._watches.get(event.wd)
        if watch is None:
            return
        path = "/".join(filter(None, (watch[0], os.fsdecode(event.name))))
        is_folder = not event.name or bool(event.mask & InotifyConstants.IN_ISDIR)
        self._hints.add(path, folder=is_folder, removal=bool(event.mask & _REMOVALS))

    def on_watch_deleted(self, wd: WatchDescriptor) -> None:
        """The folder was removed, or its file system unmounted."""
        with self._lock:
            watch = self._watches.pop(wd, None)
        if watch:
            self._hints.add(watch[0], folder=True, removal=True)

    def on_queue_overflow(self) -> None:
        self._hints.add("", folder=True)

    def on_events_lost(self) -> None:
        self._hints.add("", folder=True)
