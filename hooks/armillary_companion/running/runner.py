"""The runner's life: one process for each host, which asks the server for runs until it is stopped or disabled."""

from __future__ import annotations

import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from armillary_companion.errors import CompanionError
from armillary_companion.running.courier import Courier, Line
from armillary_companion.running.journal import Journal, runs_folder, tickets
from armillary_companion.running.policy import Policy, load_policy
from armillary_companion.running.processes import end_run
from armillary_companion.running.run import Run
from armillary_companion.sending.background import acquire, backoff
from armillary_companion.state import State, write_whole

_WATCH_SECONDS = 0.5
_PARTING_SECONDS = 3
_LEAST_POLL_SECONDS = 0.2


def runner_lock(state: State) -> Path:
    return state.folder / "runner.lock"


def _say(text: str) -> None:
    with suppress(OSError):
        print(time.strftime("%Y-%m-%d %H:%M:%S"), text, flush=True)


def _started(work: Callable[..., None], *arguments: Any) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def recover(state: State) -> list[Journal]:
    """Closes what a killed runner left, and returns every result that is waiting. Hold the runner's lock."""
    journals = [Journal(state, ticket) for ticket in tickets(state)]
    for journal in journals:
        if journal.ending is None:
            end_run(journal.ticket)
            journal.end("lost", "The runner was killed, or its machine went down, during the run.")
    for draft in runs_folder(state).glob(".*"):
        shutil.rmtree(draft, ignore_errors=True)
    return journals


class _Runner:
    def __init__(self, state: State) -> None:
        self.state, self.line = state, Line()
        self.gate = threading.Lock()
        """Held while a run is taken on, so that the process never leaves half way through that."""
        self.stopping = False
        self.runs: list[Run] = []
        self.couriers: list[threading.Thread] = []
        self.trouble: str | None = "nothing yet"
        self._ticket_file = runs_folder(state) / "ticket"

    def _new_ticket(self) -> str:
        ticket = os.urandom(16).hex()
        write_whole(self._ticket_file, ticket.encode())
        return ticket

    def kept_ticket(self) -> str:
        """A runner that was killed while it asked may have been given a run under it."""
        with suppress(OSError, ValueError):
            ticket = bytes.fromhex(self._ticket_file.read_text()).hex()
            if len(ticket) == 32 and ticket not in tickets(self.state):
                return ticket
        return self._new_ticket()

    def deliver(self, journal: Journal, run: Run | None = None) -> None:
        courier = _started(Courier(self.state, journal, run).deliver)
        self.couriers = [*(each for each in self.couriers if each.is_alive()), courier]

    def under_way(self) -> list[Run]:
        return [run for run in self.runs if run.journal.ending is None]

    def _carry_out(self, run: Run, policy: Policy) -> None:
        try:
            run.carry_out(policy, self.state.config())
        except (CompanionError, OSError) as error:
            run.journal.end("refused", str(error))
        ending = run.journal.ending or {}
        _say(f"{run.job}: " + (ending["reason"] or f"exited with status {ending['exitCode']}"))

    def _take_on(self, ticket: str, order: dict[str, Any], url: str) -> bool:
        with self.gate:
            # Read again, as it may have been narrowed while the server held the request.
            policy = load_policy(self.state)
            if self.stopping or policy is None or policy.url != url:
                return False
            run, others = Run(Journal.begin(self.state, ticket, url), order), self.under_way()
            with suppress(OSError):
                self._ticket_file.unlink()
            if any(other.job == run.job for other in others):
                run.journal.end("overlap", "Its last run is still going on the host.")
            else:
                _say(f"{run.job}: starting")
                self.runs = [*others, run]
                _started(self._carry_out, run, policy)
            self.deliver(run.journal, run)
            return True

    def _note(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self.state.remember("runner-state", {"pid": os.getpid(), "trouble": trouble})
            _say(trouble or "Waiting for jobs.")

    def ask(self, ticket: str | None) -> None:
        """The ticket changes only once its run is on disk, so a reply that is lost is simply given again."""
        failures = 0
        while not self.stopping:
            began = time.monotonic()
            try:
                ticket, config = ticket or self._new_ticket(), self.state.config()
                if policy := load_policy(self.state):
                    answer = self.line.call(config, "claim", {"ticket": ticket, "offer": policy.offer()}, "run")
                    if answer.get("spent") or (answer["run"] and self._take_on(ticket, answer["run"], config.url)):
                        ticket = None
                    self._note(None)
                failures = 0
                time.sleep(max(0, began + _LEAST_POLL_SECONDS - time.monotonic()))
            except Exception as error:  # If this thread ended, the runner would seem well and take nothing.
                self._note(str(error) or repr(error))
                time.sleep(backoff(failures))
                failures += 1

    def restart_if_idle(self) -> None:
        with self.gate:
            if not self.under_way():
                _say("Restarting with the updated companion.")
                os.execv(sys.executable, [sys.executable, "-I", str(self.state.archive), *sys.argv[1:]])

    def wind_up(self, reason: str) -> None:
        with self.gate:
            self.stopping = True
        runs = self.under_way()
        for run in runs:
            run.halt("stopped", reason)
        for run in runs:
            run.journal.ended.wait()
        until = time.monotonic() + _PARTING_SECONDS
        for courier in self.couriers:
            courier.join(max(0, until - time.monotonic()))


def _edition(state: State) -> int | None:
    try:
        return state.archive.stat().st_mtime_ns
    except OSError:
        return None


def serve(state: State) -> None:
    if load_policy(state) is None:
        # Not an error, or a service would start it again for ever.
        print("The runner is off. Allow a folder first, with: runner enable --folder FOLDER")
        return
    if acquire(runner_lock(state), 2) is None:
        pid = state.recall("runner-state").get("pid", "unknown")
        raise CompanionError(f"A runner is already running here (process {pid}).")
    runs_folder(state).mkdir(0o700, exist_ok=True)
    runner, edition, signals = _Runner(state), _edition(state), list[int]()
    state.remember("runner-state", {"pid": os.getpid()})
    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and (name != "SIGHUP" or signal.getsignal(number) is not signal.SIG_IGN):  # nohup
            signal.signal(number, lambda received, _: signals.append(received))
    # Before any result is delivered, which removes the folder that shows a ticket to be used.
    ticket = runner.kept_ticket()
    for journal in recover(state):
        runner.deliver(journal)
    _started(runner.ask, ticket)
    reason = "The runner was stopped during the run."
    try:
        while not signals:
            time.sleep(_WATCH_SECONDS)
            if load_policy(state) is None:
                reason = "The runner was disabled during the run."
                break
            if _edition(state) not in (edition, None):
                runner.restart_if_idle()
    finally:
        runner.wind_up(reason)
    _say("The runner has stopped.")
