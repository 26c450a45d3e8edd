"""Carries out one run. It never waits for the network, so its time limit holds while the server is away."""

from __future__ import annotations

import socket
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from armillary_companion.agents import Agent
from armillary_companion.errors import CompanionError
from armillary_companion.running.capture import capture
from armillary_companion.running.journal import Journal
from armillary_companion.running.keeper import kept
from armillary_companion.running.launching import CAPPED, allowed_agent, command_of, environment_of
from armillary_companion.running.policy import Policy
from armillary_companion.running.privacy import Shared, shared_from
from armillary_companion.running.processes import APART, end_run
from armillary_companion.scrubbing import storable
from armillary_companion.sending.repos import find_repo
from armillary_companion.state import Config

_DRAIN_SECONDS = 10
_WITHHELD = {
    "metadata": "This host sends no replies, commands or output from this folder",
    "outcome": "This folder is excluded on its host, which sends only how the run ended",
}


def _feed(pipe: IO[bytes], prompt: str) -> None:
    with suppress(OSError), pipe:
        pipe.write(storable(prompt).encode())


def _spoken(seconds: float) -> str:
    return f"{seconds / 60:g} min" if seconds % 60 == 0 else f"{seconds:g} s"


class Run:
    def __init__(self, journal: Journal, order: dict[str, Any]) -> None:
        self.journal, self.job, self._order = journal, str(order.get("job")), order
        self._halt: tuple[str, str] | None = None

    def halt(self, how: str, reason: str) -> None:
        """From any thread. The first reason stands."""
        self._halt = self._halt or (how, reason)

    def _introduce(self, policy: Policy, agent: Agent, folder: Path, shared: Shared) -> None:
        repo = find_repo(str(folder))
        start = {
            "cwd": folder.as_posix(),
            "repo": repo._asdict() if repo else None,
            "model": policy.agents[agent.tool],
            "machine": socket.gethostname(),
            "home": Path.home().as_posix(),
        }
        self.journal.add("start", {} if shared == "outcome" else start)
        if shared in _WITHHELD:
            self.journal.add("note", _WITHHELD[shared])
        if agent.tool not in CAPPED:
            self.journal.add("note", f"{agent.title} has no spending cap: only the time limit bounds this run")

    def _limit(self, policy: Policy) -> float:
        return float(min(self._order["timeoutMs"] / 1000, policy.max_minutes * 60))

    def _watch(self, process: subprocess.Popen[bytes], policy: Policy) -> None:
        asked, seconds = self._order["timeoutMs"] / 1000, self._limit(policy)
        deadline = time.monotonic() + seconds
        while process.poll() is None:
            if time.monotonic() > deadline:
                whose = "its" if seconds == asked else "the host's"
                self.halt("timed-out", f"It reached {whose} time limit of {_spoken(seconds)}.")
            if self._halt:
                return
            time.sleep(0.1)

    def _execute(
        self, policy: Policy, config: Config, name_leader: Callable[[int], None]
    ) -> tuple[str, str | None, int | None]:
        agent, folder = allowed_agent(policy, self._order["agent"]), policy.folder_for(self._order["cwd"])
        command, shared, ticket = command_of(policy, agent), shared_from(config, str(folder)), self.journal.ticket
        self._introduce(policy, agent, folder, shared)
        pipe, environment = subprocess.PIPE, environment_of(policy, ticket, str(folder))
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=True,
                creationflags=APART,
            )
        except OSError as error:
            raise CompanionError(f"{agent.title} could not be started ({error.strerror}).") from None
        readers = [
            threading.Thread(target=capture, args=(source, self.journal, shared), kwargs={"rows": rows}, daemon=True)
            for source, rows in ((process.stdout, True), (process.stderr, False))
        ]
        try:
            name_leader(process.pid)
            threading.Thread(target=_feed, args=(process.stdin, self._order["prompt"]), daemon=True).start()
            for reader in readers:
                reader.start()
            self._watch(process, policy)
            code = process.poll()
        finally:
            # Also after a clean exit: what it left in the background would run with no limit.
            end_run(ticket, process)
        for reader in readers:
            reader.join(_DRAIN_SECONDS)
        return (*self._halt, None) if code is None and self._halt else ("exited", None, code)

    def carry_out(self, policy: Policy, config: Config) -> None:
        try:
            with kept(self.journal.ticket, self._limit(policy)) as name_leader:
                ending = self._execute(policy, config, name_leader)
            self.journal.end(*ending)
        except CompanionError as refusal:
            self.journal.end("refused", str(refusal))
        except Exception as error:  # A run with no ending would hold its job for ever.
            self.journal.end("refused", f"The runner failed: {error!r}")
