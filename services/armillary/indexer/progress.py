"""Tells the dashboard how far a long pass has come."""

import threading
import time

from armillary.domain.vault.status import INDEX_TOPIC
from armillary.indexer import store
from armillary.infra import bus

QUIET_FILES = 300
"""A pass over fewer files than this is over before anyone could read its progress."""
REPORT_SECONDS = 0.25


class StoppedError(Exception):
    """The service is stopping. Nothing of the pass under way is written."""


class Progress:
    def __init__(self, db: store.Connection, stop: threading.Event, total: int) -> None:
        self._db, self._stop, self._total = db, stop, total
        self._done = 0
        self._reported_at = time.monotonic()
        self.shown = False
        if total > QUIET_FILES:
            self._report()

    def step(self) -> None:
        if self._stop.is_set():
            raise StoppedError
        if time.monotonic() - self._reported_at > REPORT_SECONDS:
            self._report()
        self._done += 1

    def finish_reading(self) -> None:
        if self.shown:
            self._report()

    def _report(self) -> None:
        store.update_state(self._db, busy=True, done=self._done, total=self._total)
        bus.publish(INDEX_TOPIC)
        self.shown, self._reported_at = True, time.monotonic()
