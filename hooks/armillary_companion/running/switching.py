"""Switches the runner off, and tells the server what it allows."""

from __future__ import annotations

import os
from contextlib import suppress

from armillary_companion.errors import CompanionError
from armillary_companion.running.courier import Courier, Line
from armillary_companion.running.policy import Policy, policy_file
from armillary_companion.running.runner import recover, runner_lock
from armillary_companion.running.service import remove_service, service_file
from armillary_companion.sending.background import acquire
from armillary_companion.state import State

_STOP_SECONDS = 60


def tell_server(state: State, policy: Policy | None) -> None:
    Line().call(state.config(), "offer", {"offer": policy.offer() if policy else None}, "offer")


def is_set_up(state: State) -> bool:
    return policy_file(state).exists() or service_file().exists()


def switch_off(state: State) -> None:
    """Returns once its runs have ended. Their results go to the server if it answers, and else stay on disk."""
    policy_file(state).unlink(missing_ok=True)
    remove_service()
    if not state.folder.is_dir():
        return
    lock = acquire(runner_lock(state), _STOP_SECONDS)
    if lock is None:
        pid = state.recall("runner-state").get("pid", "unknown")
        raise CompanionError(f"The runner (process {pid}) is stuck. End it, and try again.")
    try:
        journals = recover(state)
        with suppress(CompanionError):
            tell_server(state, None)
            for courier in (Courier(state, journal) for journal in journals):
                while courier.send():
                    pass
    finally:
        os.close(lock)
