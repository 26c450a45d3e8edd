"""A small process beside each run, which ends it if the runner is killed or frozen and so cannot."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from armillary_companion.running.processes import APART, end_run, end_tree

SLACK_SECONDS = 30.0
"""Past the run's limit, so that a runner that is well always acts first."""
_START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import keep; keep(*sys.argv[2:])"


def keep(ticket: str, seconds: str) -> None:
    """Only the runner can write to its stdin, so that closes however the runner dies."""
    leaders: list[int] = []

    def listen() -> None:
        # Not through sys.stdin, whose lock a daemon thread must not hold as Python exits.
        while written := os.read(0, 64):
            leaders.append(int(written))

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    listener.join(float(seconds))
    if sys.platform == "win32" and leaders:
        end_tree(leaders[0])
    end_run(ticket)


@contextmanager
def kept(ticket: str, seconds: float) -> Iterator[Callable[[int], None]]:
    """Enter before the agent starts. Yields a function that takes its process id, by which alone Windows finds it."""
    package, limit = str(Path(__file__).parents[2]), str(seconds + SLACK_SECONDS)
    with subprocess.Popen(
        [sys.executable, "-IS", "-c", _START, package, ticket, limit],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=APART,
    ) as keeper:

        def name_leader(pid: int) -> None:
            with suppress(OSError):
                if keeper.stdin:
                    keeper.stdin.write(b"%d\n" % pid)

        try:
            yield name_leader
        finally:
            keeper.kill()
