"""What `status` and `runner status` say of the runner."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from pathlib import Path

from armillary_companion.agents import AGENTS
from armillary_companion.errors import CompanionError
from armillary_companion.running.journal import Journal, tickets
from armillary_companion.running.launching import CAPPED
from armillary_companion.running.policy import Policy, load_policy, policy_file
from armillary_companion.running.runner import runner_lock
from armillary_companion.running.service import service_file
from armillary_companion.sending.background import is_held
from armillary_companion.setup.findings import FAULT, NOTE, OK, Finding
from armillary_companion.setup.lifecycle import own_command
from armillary_companion.state import State


def policy_findings(policy: Policy) -> Iterator[Finding]:
    for folder in policy.folders:
        if Path(folder).is_dir():
            yield Finding(OK, f"Jobs may run in {folder}")
        else:
            yield Finding(FAULT, f"Jobs may run in {folder}, which is gone.")
    for tool, model in policy.agents.items():
        name = AGENTS[tool].title + (f" ({model})" if model else "")
        terms = f"{name} runs in {policy.mode} mode for at most {policy.max_minutes} min"
        if not shutil.which(tool):
            yield Finding(FAULT, f"{name} is allowed to run jobs, but `{tool}` is not on PATH.")
        elif tool in CAPPED:
            tools = f", and may also use {', '.join(policy.tools)}" if policy.tools else ""
            yield Finding(OK, f"{terms} and ${policy.budget_usd:g}{tools}")
        else:
            yield Finding(NOTE, f"{terms}. It has no spending cap, so only that time bounds what a run costs")
    if policy.approvals:
        yield Finding(NOTE, "A run's permission requests go to the server, if this host has approvals on")


def _process(state: State, running: bool) -> Finding:
    if not running:
        how = "Its service is not running it." if service_file().exists() else "It has no service."
        return Finding(FAULT, f"The runner is not running. {how} Run: {own_command(state)} runner enable --service")
    noted = state.recall("runner-state")
    if noted.get("trouble"):
        return Finding(FAULT, f"The runner's last try: {noted['trouble']}")
    return Finding(OK, f"The runner is running (process {noted.get('pid', 'unknown')})")


def runner_findings(state: State) -> Iterator[Finding]:
    """Nothing, on a host that has never had one."""
    try:
        policy = load_policy(state)
    except CompanionError as error:
        yield Finding(FAULT, str(error))
        return
    running = runner_lock(state).exists() and is_held(runner_lock(state))
    if policy:
        yield _process(state, running)
        yield from policy_findings(policy)
    elif policy_file(state).exists():
        yield Finding(NOTE, "The runner is off, as it was enabled for another server")
    journals = [Journal(state, ticket) for ticket in tickets(state)]
    under_way = sum(running and journal.ending is None for journal in journals)
    if journals:
        yield Finding(NOTE, f"Runs under way: {under_way}. Results waiting to be sent: {len(journals) - under_way}")
