"""The sender's life: one process for each host, started by a hook, and gone when there is nothing to do."""

from __future__ import annotations

import os
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from armillary_companion.emit import start_sender, try_lock
from armillary_companion.errors import AwayError, CompanionError, RevokedError
from armillary_companion.sending import outbox, spool
from armillary_companion.sending.duties import DUTIES, Duty, report
from armillary_companion.sending.sender import Sender, backlog
from armillary_companion.state import State

POLL_SECONDS = 0.025
OFFLINE_POLL_SECONDS = 0.5
IDLE_SECONDS = 120
MAX_BACKOFF_SECONDS = 30


def backoff(failures: int) -> float:
    """Spread a little, so that hosts do not all return at once."""
    return min(MAX_BACKOFF_SECONDS, 0.25 * 2.0 ** min(failures, 10)) * random.uniform(0.7, 0.95)


def acquire(path: Path, seconds: float) -> int | None:
    deadline = time.monotonic() + seconds
    while (lock := try_lock(str(path))) is None and time.monotonic() < deadline:
        time.sleep(0.02)
    return lock


def is_held(path: Path) -> bool:
    lock = try_lock(str(path))
    if lock is not None:
        os.close(lock)
    return lock is None


class _Shift:
    """One spell of work, from taking the lock to being idle."""

    def __init__(self, state: State) -> None:
        self.state, self.sender = state, Sender(state)
        self.due = dict.fromkeys(DUTIES, 0.0)
        self.faults: dict[Duty, str] = {}
        self.last_work = time.monotonic()
        self.failures, self.retry_at = 0, 0.0
        self.error: Exception | None = None
        self.noted: str | None = "nothing yet"

    def _do_a_duty(self) -> bool:
        duty = min(self.due, key=self.due.__getitem__)
        if self.due[duty] > time.monotonic():
            return False
        more = None
        try:
            more = duty.run(self.sender)
            self.faults.pop(duty, None)
        except AwayError:
            raise
        except Exception as error:  # No duty is worth the events behind it.
            self.faults[duty] = f"{duty.run.__name__} failed: {error}"
        self.due[duty] = time.monotonic() + (0 if more else duty.seconds)
        if more:
            self.last_work = time.monotonic()
        return True

    def _step(self) -> bool:
        online, stored = time.monotonic() >= self.retry_at, self.sender.stored
        sealed = self.sender.seal(online=online)
        sent = online and self.sender.send()
        if sealed or self.sender.stored != stored:
            self.last_work = time.monotonic()
        # After the send and not instead of it, so that neither events nor duties can starve the other.
        dutiful = online and self._do_a_duty()
        if online:
            self.failures, self.error = 0, None
        return sealed or sent or dutiful

    def _note_trouble(self) -> None:
        trouble = self.error or self.sender.refusal or next(iter(self.faults.values()), None)
        said = str(trouble) if trouble else None
        if said != self.noted:
            self.noted = said
            self.state.remember("sender", {"pid": os.getpid(), "trouble": said})

    def _is_over(self) -> bool:
        if time.monotonic() - self.last_work < IDLE_SECONDS:
            return False
        # It sits out an outage, since no hook may come to start another. A revoked host has nothing to wait for.
        return self.error is None or isinstance(self.error, RevokedError) or not backlog(self.state)

    def work(self) -> None:
        while not self._is_over():
            try:
                busy = self._step()
            except (CompanionError, OSError) as error:
                if not self.state.spool.is_dir():
                    raise
                busy, self.error = False, error
                if time.monotonic() >= self.retry_at:
                    self.retry_at, self.failures = time.monotonic() + backoff(self.failures), self.failures + 1
                    self.state.drop(outbox.trim(self.state.outbox))
                if not isinstance(error, AwayError):
                    # With unreadable settings it cannot know what is private. Leaving lets the hook bound the spool.
                    self.state.config()
            self._note_trouble()
            if not busy:
                time.sleep(OFFLINE_POLL_SECONDS if self.error else POLL_SECONDS)
        with suppress(CompanionError):
            report(self.sender)


def _leave_when_asked(state: State) -> None:
    """Asking by a lock needs no process id that might be stale, and ends with whoever asked."""
    with suppress(OSError):
        while not is_held(state.stop_lock):
            time.sleep(0.1)
    os._exit(0)


def serve(archive: str, inherited_lock: int | None) -> None:
    state = State(Path(archive).absolute().parent)
    lock = acquire(state.sender_lock, 1) if inherited_lock is None else inherited_lock
    if lock is not None:
        state.create()
        threading.Thread(target=_leave_when_asked, args=(state,), daemon=True).start()
    while lock is not None:
        _Shift(state).work()
        os.close(lock)
        # A hook that found the lock held a moment ago started nobody.
        lock = try_lock(str(state.sender_lock)) if spool.waiting(state) else None


def wake(state: State) -> None:
    lock = try_lock(str(state.sender_lock))
    if lock is not None:
        start_sender(str(state.folder), lock)


@contextmanager
def sender_stopped(state: State, *, resume: bool = True) -> Iterator[None]:
    """Ends the sender and keeps another from starting. With `resume`, one takes up what is left afterwards."""
    locks = []
    try:
        for path, seconds in ((state.stop_lock, 600), (state.sender_lock, 30)):
            lock = acquire(path, seconds)
            if lock is None:
                pid = state.recall("sender").get("pid", "unknown")
                raise CompanionError(f"The sender (process {pid}) or another command is stuck. End it, and try again.")
            locks.append(lock)
        yield
    finally:
        for held in locks:
            os.close(held)
        if resume and state.config_file.exists() and backlog(state):
            wake(state)


def sync(state: State) -> int:
    """Does all the sender's work here and now, and returns how many events were stored. Stop the sender first."""
    sender = Sender(state)

    def flush() -> None:
        while sender.seal() | sender.send():
            pass

    flush()
    for duty in DUTIES:
        while duty.run(sender):
            flush()
    flush()
    if sender.refusal:
        raise CompanionError(f"{backlog(state):,} events are still waiting. {sender.refusal}")
    return sender.stored
