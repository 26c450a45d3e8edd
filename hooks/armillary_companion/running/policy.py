"""What this host allows a run. It lives only here, and nothing that the server sends can widen it."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from armillary_companion.agents import AGENTS
from armillary_companion.errors import CompanionError
from armillary_companion.state import State, write_whole

VERSION = 1
MODES = ("read", "edit", "full")
MAX_MINUTES = 7 * 24 * 60
MAX_BUDGET_USD = 10_000
_MAX_FOLDERS, _MAX_TOOLS = 100, 200


def _are_words(values: Any) -> bool:
    return all(isinstance(value, str) and value.isprintable() and not value.startswith("-") for value in values)


@dataclass
class Policy:
    url: str
    """The right to start agents is given to one server, and does not pass to another."""
    folders: list[str] = field(default_factory=list)
    """Resolved when they were allowed, so a link that is pointed elsewhere later allows nothing new."""
    agents: dict[str, str] = field(default_factory=lambda: {"claude": ""})
    """The model of each, or nothing for its own default."""
    tools: list[str] = field(default_factory=list)
    mode: str = "read"
    budget_usd: float = 2.0
    max_minutes: int = 60
    approvals: bool = False
    version: int = VERSION

    def fault(self) -> str | None:
        if self.version != VERSION:
            return "it was written by another version of the companion"
        if not (isinstance(self.folders, list) and 0 < len(self.folders) <= _MAX_FOLDERS):
            return f"it needs 1 to {_MAX_FOLDERS} folders"
        if not all(isinstance(folder, str) and Path(folder).is_absolute() for folder in self.folders):
            return "each folder must be an absolute path"
        if not (isinstance(self.agents, dict) and self.agents and self.agents.keys() <= AGENTS.keys()):
            return f"the agents must be among {', '.join(AGENTS)}"
        if not (isinstance(self.tools, list) and _are_words([*self.tools, *self.agents.values()])):
            return "a tool or a model must be one line that does not start with a dash"
        if len(self.tools) > _MAX_TOOLS:
            return f"it may list {_MAX_TOOLS} tools"
        if self.mode not in MODES:
            return f"the mode must be one of {', '.join(MODES)}"
        if type(self.budget_usd) not in (int, float) or not 0.01 <= self.budget_usd <= MAX_BUDGET_USD:
            return f"the budget must be 0.01 to {MAX_BUDGET_USD:,} dollars"
        if type(self.max_minutes) is not int or not 1 <= self.max_minutes <= MAX_MINUTES:
            return f"the time limit must be 1 to {MAX_MINUTES:,} minutes"
        return None if isinstance(self.approvals, bool) else "approvals must be true or false"

    def offer(self) -> dict[str, Any]:
        return {
            "folders": self.folders,
            "agents": [AGENTS[tool].source for tool in self.agents],
            "tools": self.tools,
            "mode": self.mode,
            "budgetUsd": self.budget_usd,
            "maxMinutes": self.max_minutes,
        }

    def folder_for(self, wanted: str | None) -> Path:
        """Where a job that asks for `wanted` runs. A relative path starts at the first allowed folder."""
        try:
            folder = Path(os.path.realpath(Path(self.folders[0], os.path.expanduser(wanted or ""))))  # noqa: PTH111
        except (OSError, ValueError):
            raise CompanionError(f"{wanted!r} is not a path.") from None
        # One message for all that is outside, so that a job cannot learn what exists there.
        if not any(folder.is_relative_to(allowed) for allowed in self.folders):
            allowed = ", ".join(self.folders)
            raise CompanionError(f"This host does not allow runs in {wanted or self.folders[0]}. It allows {allowed}.")
        if not os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            raise CompanionError(f"{folder} is not a folder on this host.")
        return folder


def allowed_folder(given: str) -> str:
    folder = os.path.realpath(os.path.expanduser(given))  # noqa: PTH111
    if not given or not os.path.isdir(folder):  # noqa: PTH112
        raise CompanionError(f"{given or 'An empty name'} is not a folder.")
    return folder


def agents_of(given: list[str]) -> dict[str, str]:
    """From `NAME` or `NAME=MODEL`."""
    return {name.strip(): model.strip() for name, _, model in (each.partition("=") for each in given)}


def policy_file(state: State) -> Path:
    return state.folder / "runner.json"


def load_policy(state: State) -> Policy | None:
    """None while the runner is off."""
    path = policy_file(state)
    try:
        policy = Policy(**json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError) as error:
        raise CompanionError(f"{path} is damaged ({error}). Disable the runner and enable it again.") from None
    if fault := policy.fault():
        raise CompanionError(f"{path} is not valid: {fault}. Disable the runner and enable it again.")
    return policy if policy.url == state.config().url else None


def save_policy(state: State, policy: Policy) -> None:
    if fault := policy.fault():
        raise CompanionError(f"The runner was not enabled: {fault}.")
    write_whole(policy_file(state), json.dumps(asdict(policy), indent=2).encode() + b"\n")
