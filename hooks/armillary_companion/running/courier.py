"""Takes a run's journal to the server as it grows, which also renews its lease and brings word of a cancel."""

from __future__ import annotations

import time
from typing import Any

from armillary_companion.errors import CompanionError, RevokedError
from armillary_companion.link import Link
from armillary_companion.running.journal import Journal
from armillary_companion.running.run import Run
from armillary_companion.sending.background import backoff
from armillary_companion.state import Config, State

BUSY_SECONDS = 0.25
QUIET_SECONDS = 1.5


class Line:
    """A link that follows the settings, as joining again changes the token."""

    def __init__(self) -> None:
        self._key, self._link = ("", ""), Link("http://unused")

    def call(self, config: Config, route: str, body: dict[str, Any], expect: str) -> dict[str, Any]:
        if self._key != (config.url, config.token):
            self._key, self._link = (config.url, config.token), Link(config.url, config.token)
        return self._link.call(f"runs/{route}", body, expect)


class Courier:
    def __init__(self, state: State, journal: Journal, run: Run | None = None) -> None:
        self._state, self._journal, self._run, self._line = state, journal, run, Line()
        self._offset = 0

    def _halt(self, reason: str) -> None:
        if self._run:
            self._run.halt("cancelled", reason)

    def send(self) -> bool:
        """Makes one request, and says whether any more are needed."""
        config, journal = self._state.config(), self._journal
        if config.url != journal.url:
            self._halt("Its host joined another server.")
            return False
        lines, ending = journal.piece(self._offset)
        body = {"ticket": journal.ticket, "offset": self._offset, "lines": lines.decode("latin-1"), "ending": ending}
        reply = self._line.call(config, "report", body, "received")
        self._offset = reply["received"]
        if reply.get("cancel") or reply.get("closed"):
            self._halt("It was cancelled.")
        if not reply.get("closed"):
            return True
        if journal.ending is None:
            journal.ended.wait()
        journal.discard()
        return False

    def _pause(self) -> None:
        journal, until = self._journal, time.monotonic() + QUIET_SECONDS
        while journal.ending is None and time.monotonic() < until:
            if journal.ended.wait(BUSY_SECONDS) or journal.size > self._offset:
                return

    def deliver(self) -> None:
        """Returns once the server has the result, however long that takes."""
        failures = 0
        while True:
            try:
                if not self.send():
                    return
                failures = 0
                self._pause()
            except (CompanionError, OSError) as error:
                # Not at once: a host that is joining again has a new token within a moment.
                if isinstance(error, RevokedError) and failures > 2:
                    self._halt("Its host was revoked.")
                time.sleep(backoff(failures))
                failures += 1
