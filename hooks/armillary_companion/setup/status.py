"""`status`: follows an event's path from each agent's settings to the server, and names the fix for each fault."""

from __future__ import annotations

import json
import os
import subprocess
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from armillary_companion.agents import AGENTS, Agent
from armillary_companion.errors import CompanionError
from armillary_companion.link import Link
from armillary_companion.running.checkup import runner_findings
from armillary_companion.sending.report import report_of
from armillary_companion.sending.sealing import PROBE
from armillary_companion.sending.sender import backlog
from armillary_companion.setup import codex
from armillary_companion.setup.commands import hook_arguments, hook_entries, is_ours
from armillary_companion.setup.edits import parse_settings, read_text
from armillary_companion.setup.findings import FAULT, NOTE, OK, Finding, show
from armillary_companion.setup.lifecycle import SCRIPT, own_command
from armillary_companion.setup.mcp_status import bridge_fault, registration_fault
from armillary_companion.setup.memory_switches import briefing_line, whisper_line
from armillary_companion.setup.merging import find_hooks
from armillary_companion.state import Config, State

_PROBE_SECONDS = 15


def _agent(state: State, agent: Agent, folder: Path) -> Finding:
    path, entries = folder / agent.file, hook_entries(state, agent)
    try:
        settings = parse_settings(agent, read_text(path)).value
        hooks = find_hooks(settings, is_ours)
        toml = read_text(folder / codex.CONFIG) if agent.tool == "codex" else ""
        untrusted = codex.untrusted(toml, path, hooks) if agent.tool == "codex" else []
    except (OSError, ValueError, RecursionError) as error:
        return Finding(FAULT, f"{agent.title}: cannot read its settings in {folder} ({error}).")
    right = {hook.event for hook in hooks if hook.matches_all and hook.entry == entries.get(hook.event)}
    if len(right) < len(entries) or len(hooks) > len(entries):
        problem = f"{len(right)} of {len(entries)} hooks in {path} are right"
        problem = problem if len(right) < len(entries) else f"some hooks in {path} are doubled"
        return Finding(FAULT, f"{agent.title}: {problem}. Run: {own_command(state)} join --tool {agent.tool}")
    switch = settings.get("hooksConfig")
    if settings.get("disableAllHooks") is True or (isinstance(switch, dict) and switch.get("enabled") is False):
        return Finding(FAULT, f"{agent.title}: hooks are switched off in {path}.")
    if untrusted:
        advice = 'Start `codex` and choose "Trust all".'
        return Finding(FAULT, f"Codex: {len(untrusted)} of {len(entries)} hooks are not trusted yet. {advice}")
    return Finding(OK, f"{agent.title}: {len(entries)} hooks in {path}")


def _agents(state: State, config: Config) -> Iterator[Finding]:
    for agent in AGENTS.values():
        if agent.tool in config.hooks:
            yield _agent(state, agent, Path(config.hooks[agent.tool]))
        elif agent.is_installed():
            by_hand = _agent(state, agent, agent.folder())
            yield by_hand if by_hand.level == OK else by_hand._replace(level=NOTE)


def _hook(state: State) -> Finding:
    """Fires the real hook, and waits for the sender to pick its event up."""
    repair, nonce = f"Run: {own_command(state)} update", os.urandom(8).hex()
    try:
        with zipfile.ZipFile(state.archive) as archive:
            if state.script.read_bytes() != archive.read(SCRIPT):
                return Finding(FAULT, f"{state.script} has been changed. {repair}")
        probe = json.dumps({PROBE: nonce}).encode()
        subprocess.run(hook_arguments(state, "status", "probe"), input=probe, timeout=_PROBE_SECONDS, check=True)
    except (OSError, zipfile.BadZipFile, subprocess.SubprocessError) as error:
        return Finding(FAULT, f"The hook cannot run ({error}). {repair}")
    deadline = time.monotonic() + _PROBE_SECONDS
    while state.recall("probe").get(PROBE) != nonce:
        if time.monotonic() > deadline:
            return Finding(FAULT, f"A test event did not reach the sender. The disk may be full. {repair}")
        time.sleep(0.02)
    return Finding(OK, "A test event went from the hook to the sender")


def _server(state: State, config: Config) -> Iterator[Finding]:
    link = Link(config.url, config.token)
    try:
        receipt = link.call("report", report_of(state), "epoch", backlog=backlog(state), dropped=state.dropped())
        yield Finding(OK, f"{config.url} knows this host as {receipt.get('name')}")
        if skew := receipt.get("skewMs"):
            way = "ahead of" if skew > 0 else "behind"
            yield Finding(NOTE, f"This clock is {abs(skew) / 1000:,.0f} s {way} the server's, which corrects for it")
        if link.request("/companion.pyz") != state.archive.read_bytes():
            yield Finding(NOTE, f"The server offers a different companion. Run: {own_command(state)} update")
    except (CompanionError, OSError, zipfile.BadZipFile) as error:
        yield Finding(FAULT, str(error))


def _mcp(state: State, config: Config) -> Iterator[Finding]:
    bridged = [agent for agent in AGENTS.values() if agent.tool in config.mcp]
    for agent in AGENTS.values():
        join = f"Run: {own_command(state)} join --tool {agent.tool}"
        if agent in bridged and (fault := registration_fault(state, agent, Path(config.mcp[agent.tool]), join)):
            yield Finding(FAULT, f"{agent.title}: {fault}")
        elif agent in bridged:
            yield Finding(OK, f"{agent.title}: the MCP server in {config.mcp[agent.tool]}")
        elif agent.tool in config.hooks:
            yield Finding(NOTE, f"{agent.title} does not have the bridge to memory and notes. {join}")
    if bridged:
        fault = bridge_fault(state, bridged[0])
        yield Finding(FAULT, fault) if fault else Finding(OK, "A test call went through the MCP bridge to the notes")


def _queue(state: State, config: Config) -> Iterator[Finding]:
    waiting, dropped, trouble = backlog(state), state.dropped(), state.recall("sender").get("trouble")
    yield Finding(NOTE if waiting or dropped else OK, f"Events waiting: {waiting:,}. Dropped: {dropped:,}")
    if trouble:
        yield Finding(FAULT if waiting else NOTE, f"The sender's last try: {trouble}")
    if config.metadata_only:
        yield Finding(NOTE, "Only metadata is sent")
    if config.approvals:
        yield Finding(NOTE, f"Permission requests wait {config.approval_wait} s for an answer from the server")
    if config.whisper:
        yield Finding(NOTE, whisper_line(config))
    if config.briefing:
        yield Finding(NOTE, briefing_line(config))
    for folder in config.exclude:
        yield Finding(NOTE, f"Nothing is sent from {folder}")


def _findings(state: State) -> Iterator[Finding]:
    config = state.config()
    yield from _agents(state, config)
    yield _hook(state)
    yield from _server(state, config)
    yield from _mcp(state, config)
    yield from _queue(state, config)
    yield from runner_findings(state)


def status(state: State) -> int:
    return show(_findings(state))
