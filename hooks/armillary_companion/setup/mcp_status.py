"""The part of `status` that follows an MCP call: from each agent's file, through the bridge, to a tool."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path

from armillary_companion.agents import Agent
from armillary_companion.bridge.exchange import member
from armillary_companion.setup.edits import read_text
from armillary_companion.setup.registering import NAME, bridge_entry, is_switched_off, registering
from armillary_companion.state import State

_PROBE_SECONDS = 20
_PROBE = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "list_notes", "arguments": {"limit": 1}},
}


def registration_fault(state: State, agent: Agent, path: Path, repair: str) -> str | None:
    try:
        text = read_text(path)
        if registering(state, agent, path).change(text) != text:
            return f"the MCP server `{NAME}` in {path} is missing or out of date. {repair}"
        return f"the MCP server `{NAME}` is switched off in {path}." if is_switched_off(agent, text) else None
    except (OSError, ValueError, RecursionError) as error:
        return f"cannot read {path} ({error})."


def bridge_fault(state: State, agent: Agent) -> str | None:
    """Runs the command that the agent runs, in the one folder that is no project."""
    entry = bridge_entry(state, agent)
    try:
        done = subprocess.run(
            [entry["command"], *entry["args"]],
            input=json.dumps(_PROBE).encode() + b"\n",
            capture_output=True,
            cwd=state.folder.anchor,
            env={name: value for name, value in os.environ.items() if not name.startswith("CLAUDE_")},
            timeout=_PROBE_SECONDS,
            check=True,
        )
        reply = json.loads(done.stdout)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        return f"The MCP bridge cannot run, or got no answer ({error})."
    if member(reply, "result", "isError"):
        return f"An MCP call failed: {reply['result']['content'][0]['text']}"
    return f"An MCP call failed: {member(reply, 'error', 'message')}" if "error" in reply else None
