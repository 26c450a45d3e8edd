"""The agents that take our hooks. A new one is a line in `AGENTS`."""

from __future__ import annotations

import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# Timeouts, in seconds. They are ceilings that can never be changed without voiding Codex's trust, so the events at
# which a hook can add context or answer for the person have room for that.
_BRIEF, _USUAL, _CONTEXT, _DECISION = 3, 10, 15, 1800

_SHARED = {
    "SessionStart": _CONTEXT,
    "UserPromptSubmit": _CONTEXT,
    "PreToolUse": _USUAL,
    "PermissionRequest": _DECISION,
    "PostToolUse": _USUAL,
    "SubagentStart": _CONTEXT,
    "SubagentStop": _USUAL,
    "PreCompact": _USUAL,
    "PostCompact": _USUAL,
    "Stop": _USUAL,
    "SessionEnd": _BRIEF,
}
_CLAUDE = ("PostToolUseFailure", "PostToolBatch", "PermissionDenied", "Notification", "StopFailure")
_CLAUDE_QUESTIONS = ("Elicitation", "ElicitationResult")
# Not the model events, which fire for every streamed chunk and carry the whole conversation.
_GEMINI = {
    "SessionStart": _CONTEXT,
    "BeforeAgent": _CONTEXT,
    "BeforeTool": _USUAL,
    "AfterTool": _USUAL,
    "Notification": _USUAL,
    "AfterAgent": _USUAL,
    "SessionEnd": _BRIEF,
}
_VERSION = re.compile(r"\d+\.\d+\.\d+[\w.+-]*")


class Agent(NamedTuple):
    tool: str
    """Its name on the command line, and its program's."""
    title: str
    source: str
    package: str
    file: str
    timeouts: dict[str, int]
    """For each event, in the unit of its settings."""
    folder_variable: str | None = None
    allows_comments: bool = False

    def folder(self) -> Path:
        moved = os.environ.get(self.folder_variable or "")
        return (Path(moved).expanduser() if moved else Path.home() / f".{self.tool}").absolute()

    def is_installed(self) -> bool:
        return self.folder().is_dir() or shutil.which(self.tool) is not None

    def version(self) -> str | None:
        """Read from how it is installed. Running an agent to ask could update it, or start a session."""
        found = shutil.which(self.tool)
        if found is None:
            return None
        program = Path(found).resolve()
        for folder in (*list(program.parents)[:5], program.parent / "node_modules" / self.package):
            with suppress(OSError, ValueError, KeyError, TypeError):
                manifest = json.loads((folder / "package.json").read_bytes())
                if manifest["name"] == self.package:
                    return str(manifest["version"])
        for parent, child in zip(program.parts, program.parts[1:]):
            if (self.tool in parent or (parent, child) == ("versions", program.name)) and _VERSION.fullmatch(child):
                return child
        return None


AGENTS = {
    agent.tool: agent
    for agent in (
        Agent(
            "claude",
            "Claude Code",
            "claude-code",
            "@anthropic-ai/claude-code",
            "settings.json",
            {**_SHARED, **dict.fromkeys(_CLAUDE + _CLAUDE_QUESTIONS, _USUAL)},
            "CLAUDE_CONFIG_DIR",
        ),
        Agent("codex", "Codex", "codex", "@openai/codex", "hooks.json", {**_SHARED, "Interrupt": _BRIEF}, "CODEX_HOME"),
        Agent(
            "gemini",
            "Gemini CLI",
            "gemini-cli",
            "@google/gemini-cli",
            "settings.json",
            {event: seconds * 1000 for event, seconds in _GEMINI.items()},
            allows_comments=True,
        ),
    )
}
