"""Starts child processes, restarts those that die, and leaves none behind."""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import psutil

from armillary.infra.errors import UnavailableError

STOP_SECONDS = 12
MAX_RESTART_SECONDS = 30
MAX_LOG_BYTES = 10 * 1024 * 1024
_PR_SET_PDEATHSIG = 1


@dataclass
class Child:
    name: str
    command: list[str]
    env: dict[str, str] | None = None
    log: Path | None = None
    """Where its output goes. Without one, its log (stderr) joins ours."""
    stop_signal: signal.Signals = signal.SIGTERM
    process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    started_at: float = field(default=0, init=False)
    restart_delay: float = field(default=0, init=False)
    restart_at: float | None = field(default=None, init=False)

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def last_words(self) -> str:
        """Where to look for why it stopped."""
        lines = []
        with suppress(OSError):
            lines = self.log.read_text(errors="replace").strip().splitlines() if self.log else []
        return f"Its log, {self.log}, ends: {lines[-1]}" if lines else "The lines above say why."


def _die_with_parent(stop_signal: signal.Signals) -> Callable[[], object] | None:
    """On Linux the kernel signals a child when we are killed. Elsewhere the next start ends it."""
    return partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(stop_signal)) if sys.platform == "linux" else None


def _age(process: psutil.Process) -> int:
    """When it started, counted from boot, which tells it from a later process with the same id."""
    return round(process.create_time() - psutil.boot_time())


class Supervisor:
    def __init__(self, record: Path) -> None:
        """`record` lists the children, so that a start after SIGKILL can end those that survived."""
        self._record = record
        self._children: list[Child] = []

    def end_survivors(self) -> None:
        try:
            record = json.loads(self._record.read_text())
        except (OSError, ValueError):
            return
        survivors = []
        for pid, age, stop_signal, folder in record:
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if abs(_age(process) - age) <= 1 and Path(process.cwd()).is_relative_to(folder):
                    survivors += [process, *process.children()]
                    process.send_signal(stop_signal)
        deadline = time.monotonic() + STOP_SECONDS
        for process in survivors:
            with suppress(psutil.Error):
                while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                    time.sleep(0.05)
                process.kill()

    def start(self, child: Child) -> None:
        self._children.append(child)
        self._spawn(child)

    def _spawn(self, child: Child) -> None:
        if child.log:
            child.log.parent.mkdir(0o700, exist_ok=True)
            if child.log.exists() and child.log.stat().st_size > MAX_LOG_BYTES:
                child.log.replace(child.log.with_suffix(".old"))
        with ExitStack() as files:
            output = files.enter_context(child.log.open("ab")) if child.log else None
            # A session of its own keeps Ctrl+C from it, so that we can stop the children in order.
            child.process = subprocess.Popen(
                child.command,
                env=child.env,
                cwd=self._record.parent,
                stdin=subprocess.DEVNULL,
                stdout=output or subprocess.DEVNULL,
                stderr=output,
                start_new_session=True,
                preexec_fn=_die_with_parent(child.stop_signal),
            )
        child.started_at, child.restart_at = time.monotonic(), None
        self._write_record()

    def _write_record(self) -> None:
        folder, record = str(self._record.parent.parent.resolve()), []
        for child in self._children:
            if child.process and child.running:
                with suppress(psutil.Error):
                    record.append(
                        [
                            child.process.pid,
                            _age(psutil.Process(child.process.pid)),
                            child.stop_signal,
                            folder,
                        ]
                    )
        # A full disk is when Postgres stops, and is no reason to stop restarting it.
        with suppress(OSError):
            self._record.write_text(json.dumps(record))

    def require_all_running(self) -> None:
        for child in self._children:
            if not child.running:
                raise UnavailableError(f"The {child.name} process stopped while starting. {child.last_words()}")

    def restart_the_dead(self) -> None:
        now = time.monotonic()
        for child in self._children:
            if child.running:
                continue
            if child.restart_at is None:
                was_steady = now - child.started_at > MAX_RESTART_SECONDS
                child.restart_delay = 0.5 if was_steady else min(MAX_RESTART_SECONDS, child.restart_delay * 2 + 0.5)
                child.restart_at = now + child.restart_delay
                print(
                    f"The {child.name} process stopped, and will be restarted. {child.last_words()}",
                    flush=True,
                )
            elif now >= child.restart_at:
                self._spawn(child)

    def stop(self, *, first: tuple[str, ...] = (), last: tuple[str, ...] = ()) -> None:
        """Ends every child; those named in `first` before the others, and those in `last` after them."""
        for wave in (
            [c for c in self._children if c.name in first],
            [c for c in self._children if c.name not in first + last],
            [c for c in self._children if c.name in last],
        ):
            processes = [(child.process, child.stop_signal) for child in wave if child.process and child.running]
            for process, stop_signal in processes:
                process.send_signal(stop_signal)
            deadline = time.monotonic() + STOP_SECONDS
            for process, _ in processes:
                try:
                    process.wait(max(0, deadline - time.monotonic()))
                except subprocess.TimeoutExpired:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
        self._record.unlink(missing_ok=True)
