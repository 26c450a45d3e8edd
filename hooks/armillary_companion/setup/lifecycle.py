"""`join`, `update` and `uninstall`."""

from __future__ import annotations

import hashlib
import io
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

from armillary_companion.agents import AGENTS, Agent
from armillary_companion.bridge.standing_in import learn_tools
from armillary_companion.errors import CompanionError, RevokedError
from armillary_companion.link import Link, base_url
from armillary_companion.running.policy import policy_file
from armillary_companion.running.switching import is_set_up, switch_off
from armillary_companion.scanning.duty import scan
from armillary_companion.sending.background import sender_stopped, sync, wake
from armillary_companion.sending.outbox import forget_sent
from armillary_companion.sending.report import report_of
from armillary_companion.sending.sender import Sender, backlog
from armillary_companion.setup.commands import WINDOWS, base_interpreter, hook_entries
from armillary_companion.setup.edits import agreed, installing, needed, uninstalling
from armillary_companion.setup.registering import NAME, SNIPPET, is_taken, registering, server_file, unregistering
from armillary_companion.state import Config, State, write_whole
from armillary_companion.transcripts.hermes import hermes_home
from armillary_companion.transcripts.sources import streams

SCRIPT = "armillary_companion/emit.py"


def own_command(state: State) -> str:
    return f'py "{state.archive}"' if WINDOWS else f"python3 {shlex.quote(str(state.archive))}"


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _config_if_any(state: State) -> Config | None:
    return state.config() if state.config_file.exists() else None


def _script_in(archive: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as files:
            if files.testzip() is None:
                return files.read(SCRIPT)
    except (zipfile.BadZipFile, KeyError):
        pass
    raise CompanionError("That is not a whole companion.pyz. Download it again.")


def _install_program(state: State) -> None:
    """Installs the archive that is running."""
    archive = Path(sys.argv[0]).read_bytes()
    write_whole(state.script, _script_in(archive))
    write_whole(state.archive, archive)
    if not WINDOWS and base_interpreter() != state.interpreter:
        state.interpreter.parent.mkdir(exist_ok=True)
        draft = state.interpreter.with_name(f".{os.getpid()}.part")
        draft.symlink_to(base_interpreter())
        draft.replace(state.interpreter)


def _chosen(tools: list[str]) -> list[Agent]:
    return [agent for agent in AGENTS.values() if (agent.tool in tools if tools else agent.is_installed())]


def print_hooks(state: State, tools: list[str]) -> None:
    """Only JSON goes to stdout."""
    for agent in _chosen(tools) or AGENTS.values():
        print(f"For {agent.folder() / agent.file}:", file=sys.stderr, flush=True)
        hooks = {event: [{"hooks": [entry]}] for event, entry in hook_entries(state, agent).items()}
        print(json.dumps({"hooks": hooks}, indent=2), flush=True)


def _redeem(state: State, url: str, code: str, old: Config | None) -> Config:
    if old and (old.url, old.code_digest) == (url, _digest(code)):
        return old
    machine = socket.gethostname()
    # A home that was copied to another machine must not take over the original's identity.
    previous = _digest(old.token) if old and old.machine == machine else None
    joined = Link(url).call("join", {"code": code, "previous": previous}, "token")
    config = old or Config(url, "")
    if config.url != url and not joined.get("known"):
        # They were kept for the server that took them, and this one's epoch would pass for a restore.
        forget_sent(state)
    # The right to allow commands was given to one server, and does not pass to another.
    config.approvals &= config.url == url
    config.url, config.token, config.name = url, joined["token"], joined["name"]
    config.machine, config.code_digest = machine, _digest(code)
    return config


def announce(state: State) -> None:
    config = state.config()
    counts = {"backlog": backlog(state), "dropped": state.dropped()}
    Link(config.url, config.token).call("report", report_of(state), "epoch", **counts)
    with sender_stopped(state):
        sender = Sender(state)
        while scan(sender):
            pass


def join(
    state: State,
    url: str | None,
    code: str | None,
    tools: list[str],
    *,
    notify: bool,
    mcp: bool,
    yes: bool,
    dry_run: bool,
) -> None:
    """Without an address and a code, it adds hooks to a host that has joined."""
    if url and not code:
        raise CompanionError("Give the code after the address. The Hosts page has the whole line.")
    old = _config_if_any(state) if url else state.config()
    url = base_url(url) if url else None
    agents = _chosen(tools)
    edits, files = [], {agent.tool: server_file(agent, agent.folder()) for agent in agents}
    for agent in agents:
        edits += installing(state, agent, agent.folder(), notify=notify)
        edits.append(registering(state, agent, files[agent.tool]) if mcp else unregistering(agent, files[agent.tool]))
    edits, taken = needed(edits), [agent for agent in agents if mcp and is_taken(agent, files[agent.tool])]
    bridged = {agent.tool: str(files[agent.tool]) for agent in agents if mcp and agent not in taken}
    steps = (
        [f"Join {url}, which will get your agents' prompts, tool calls and output, past and future, secrets masked"]
        if url
        else []
    )
    hermes = hermes_home() if "hermes" in tools or not tools else None
    if hermes:
        steps.append(f"Read Hermes Agent's sessions from {hermes}, changing nothing there")
    elif "hermes" in tools:
        raise CompanionError("Hermes Agent has no folder here. Run it once, or set HERMES_HOME.")
    if bridged:
        steps.append("Let the agents read your notes, but no private one, and share a memory (--no-mcp declines this)")
    if not agreed([*steps, f"Install the companion in {state.folder}"], edits, yes=yes, dry_run=dry_run):
        return
    state.create()
    with sender_stopped(state):
        # What can fail here does so before the code is spent.
        _install_program(state)
        config = _redeem(state, url, code, old) if url and code else state.config()
        config.hooks.update({agent.tool: str(agent.folder()) for agent in agents})
        config.mcp = {**{tool: file for tool, file in config.mcp.items() if tool not in files}, **bridged}
        config.hermes = str(hermes or config.hermes)
        state.save(config)
        for edit in edits:
            edit.apply()
    with suppress(OSError):
        (state.folder / "join.pyz").unlink()
    try:
        announce(state)
        if bridged:
            learn_tools(state)
    except RevokedError:
        raise
    except CompanionError as error:
        print(f"{error} Events will wait here until it answers.")
    if any(streams(config)):
        wake(state)
    if bridged:
        print(f"So that agents use the memory, add this to CLAUDE.md, AGENTS.md or GEMINI.md:\n\n{SNIPPET}\n")
    for agent in taken:
        print(f"{agent.title} has an MCP server of your own named {NAME}, which was left as it is.")
    print(f"This host has joined as {config.name}. Agents report from their next start.")
    if not (agents or tools or hermes):
        print(f"No agent was found. After installing one, run: {own_command(state)} join")
    if any(edit.path.name == AGENTS["codex"].file for edit in edits):
        print('Codex runs no hook until you trust it: start `codex` once and choose "Trust all".')
    print(f"To check the whole path: {own_command(state)} status")


def update(state: State) -> int:
    """The new companion installs itself, since only it knows what it needs."""
    archive = Link(state.config().url).request("/companion.pyz")
    _script_in(archive)
    download = state.folder / "update.pyz"
    write_whole(download, archive)
    try:
        return subprocess.call([sys.executable, str(download), "_install"])
    finally:
        download.unlink()


def install_update(state: State) -> None:
    """Agents' settings are left alone, so Codex goes on trusting its hooks."""
    was_current = state.archive.exists() and state.archive.read_bytes() == Path(sys.argv[0]).read_bytes()
    state.create()
    with sender_stopped(state):
        _install_program(state)
    with suppress(CompanionError):
        announce(state)
    print("The companion is up to date." if was_current else "Updated the companion.")
    if policy_file(state).exists() and not was_current:
        print("The runner restarts with it once no run is under way.")


def uninstall(state: State, *, yes: bool, dry_run: bool) -> None:
    config = None
    with suppress(CompanionError):
        config = state.config()
    edits = []
    for agent in AGENTS.values():
        joined_in = config.hooks.get(agent.tool) if config else None
        files = {Path(config.mcp[agent.tool])} if config and agent.tool in config.mcp else set()
        for folder in {agent.folder(), Path(joined_in or agent.folder())}:
            edits += uninstalling(agent, folder)
            files.add(server_file(agent, folder))
        edits += [unregistering(agent, file) for file in sorted(files)]
    edits = needed(edits)
    steps = [f"Send what is waiting, then leave {config.url}, which keeps this host's history"] if config else []
    if is_set_up(state):
        steps.insert(0, "End the runner and its runs, and remove its service")
    if not agreed([*steps, f"Delete {state.folder}"], edits, yes=yes, dry_run=dry_run):
        return
    for edit in edits:
        edit.apply()
    state.create()
    if is_set_up(state):
        switch_off(state)
    with sender_stopped(state, resume=False):
        try:
            if config:
                sync(state)
                Link(config.url, config.token).request("/api/host/leave", b"{}")
        except (CompanionError, OSError) as error:
            print(f"{error}\n{backlog(state):,} events were not sent. Revoke this host on the Hosts page.")
        for file in (state.script, state.config_file):
            file.unlink(missing_ok=True)
    shutil.rmtree(state.folder.resolve())
    state.folder.unlink(missing_ok=True)
    print("The companion is uninstalled.")
