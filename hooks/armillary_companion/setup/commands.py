"""The hook commands. They are final once installed, because Codex stops trusting a hook that changes.

Each names only paths under ~/.armillary, whose content `update` can change, and leaves stdout alone, for answers.
"""

from __future__ import annotations

import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from armillary_companion.agents import Agent
from armillary_companion.state import State

WINDOWS = sys.platform == "win32"
_OURS = re.compile(r"\.armillary[\\/]+emit\.py")
_ORRERIUM = re.compile(r"hooks[\\/]+emit\.js\b")
# Only an opening quote: in "$PROJECT"/hooks/emit.js, what follows the closing one is no absolute path.
_ABSOLUTE_SCRIPT = re.compile(
    r"""(?:(?<![^\s\[,])["']((?:[A-Za-z]:)?[\\/][^"']*)|(?<!\S)((?:[A-Za-z]:)?[\\/]\S*))emit\.js"""
)


def base_interpreter() -> Path:
    """This Python, or the one beneath it if it is a virtual environment's, which may not last."""
    if sys.prefix == sys.base_prefix:
        return Path(sys.executable)
    return Path(sys.base_prefix, "python.exe") if WINDOWS else Path(sys.executable).resolve()


def hook_arguments(state: State, source: str, event: str) -> list[str]:
    # Elsewhere a link stands for the interpreter, so that it can move without the command changing.
    interpreter = base_interpreter() if WINDOWS else state.interpreter
    return [interpreter.as_posix(), "-I", "-S", state.script.as_posix(), source, event]


def hook_command(state: State, agent: Agent, event: str) -> str:
    """Silent and successful even when the script or the interpreter is gone, in the shell that the agent uses."""
    arguments = hook_arguments(state, agent.source, event)
    if WINDOWS and agent.tool == "gemini":
        quoted = " ".join("'" + argument.replace("'", "''") + "'" for argument in arguments)
        return f"try {{ & {quoted} 2>$null }} catch {{}}; exit 0"
    if WINDOWS and agent.tool == "codex":
        return " ".join(f'"{argument}"' for argument in arguments) + " 2>NUL || exit 0"
    return f"{shlex.join(arguments)} 2>/dev/null || true"


def hook_entries(state: State, agent: Agent) -> dict[str, dict[str, Any]]:
    return {
        event: {"type": "command", "command": hook_command(state, agent, event), "timeout": timeout}
        for event, timeout in agent.timeouts.items()
    }


def is_ours(command: str) -> bool:
    return _OURS.search(command) is not None


def is_orreriums(command: str) -> bool:
    """Its relay is hooks/emit.js in a folder of any name. Another tool's script of that name is left alone."""
    if not _ORRERIUM.search(command):
        return False
    if "orrerium" in command.lower():
        return True
    script = _ABSOLUTE_SCRIPT.search(command)
    if script is None:
        return False
    with suppress(OSError, ValueError):
        return b"orrerium" in Path(f"{script[1] or script[2]}emit.js").read_bytes().lower()
    return True
