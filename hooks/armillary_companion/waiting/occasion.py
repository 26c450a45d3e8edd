"""What a waiting hook is given, and how it knows that the agent still waits for it."""

from __future__ import annotations

import os
import select
import signal
import sys
import threading
from typing import Any

from armillary_companion.state import Config, State


class Occasion:
    def __init__(
        self, state: State, config: Config, source: str, event_id: str | None, payload: dict[str, Any]
    ) -> None:
        self.state, self.config, self.source, self.event_id, self.payload = state, config, source, event_id, payload
        self._parent, self._signalled = os.getppid(), False

    def limit(self, seconds: float) -> None:
        """Ends the process in silence after `seconds`, even inside a name lookup or a reply that trickles."""
        timer = threading.Timer(seconds, os._exit, (0,))
        timer.daemon = True
        timer.start()

    def outlive_signals(self) -> None:
        """For a hook that has something to take back before it goes. It must then watch `is_abandoned`."""
        for name in ("SIGTERM", "SIGINT", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: setattr(self, "_signalled", True))

    def is_abandoned(self) -> bool:
        """An agent that gives up may signal the hook, end only the shell above it, or just close its pipe."""
        if self._signalled or os.getppid() != self._parent:
            return True
        if sys.platform == "win32":
            return False
        output = select.poll()
        output.register(1, select.POLLERR | select.POLLHUP)
        return any(events & (select.POLLERR | select.POLLHUP) for _, events in output.poll(0))
