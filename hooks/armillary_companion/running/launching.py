"""The command and the environment of a headless agent. Both come from the host's policy alone."""

from __future__ import annotations

import os
import shutil

from armillary_companion.agents import AGENTS, Agent
from armillary_companion.errors import CompanionError
from armillary_companion.running import marks
from armillary_companion.running.policy import Policy

CAPPED = ("claude",)
"""The agents that can be given a spending cap."""
_MODES = {
    "claude": {"read": "default", "edit": "acceptEdits", "full": "bypassPermissions"},
    "codex": {"read": "read-only", "edit": "workspace-write", "full": "danger-full-access"},
    "gemini": {"read": "default", "edit": "auto_edit", "full": "yolo"},
}
# A runner that was started from inside Claude Code must not make its runs pass for that session's children.
_NOT_PASSED_ON = (marks.APPROVALS, "CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "OLDPWD")


def allowed_agent(policy: Policy, source: str) -> Agent:
    agent = next((agent for agent in AGENTS.values() if agent.source == source), None)
    if agent is None or agent.tool not in policy.agents:
        allowed = ", ".join(AGENTS[tool].title for tool in policy.agents)
        raise CompanionError(f"This host does not allow {agent.title if agent else source}. It allows {allowed}.")
    return agent


def command_of(policy: Policy, agent: Agent) -> list[str]:
    """Each reads its prompt from stdin."""
    found = shutil.which(agent.tool)
    if found is None:
        raise CompanionError(f"{agent.title} was not found: `{agent.tool}` is not on the runner's PATH.")
    # It is started in the job's folder, where a relative path would name another program.
    program, mode = os.path.abspath(found), _MODES[agent.tool][policy.mode]  # noqa: PTH100
    model = ["--model", policy.agents[agent.tool]] if policy.agents[agent.tool] else []
    if agent.tool == "codex":
        return [program, "exec", "--json", "--skip-git-repo-check", "--sandbox", mode, *model, "-"]
    if agent.tool == "gemini":
        return [program, "--output-format", "stream-json", "--approval-mode", mode, *model]
    limits = ["--permission-mode", mode, "--max-budget-usd", f"{policy.budget_usd:g}"]
    tools = ["--allowedTools", *policy.tools] if policy.tools else []
    return [program, "-p", "--output-format", "stream-json", "--verbose", *limits, *model, *tools]


def without_settings() -> dict[str, str]:
    """This process's environment, less the server's settings, which hold its passwords."""
    return {name: value for name, value in os.environ.items() if not name.upper().startswith("ARMILLARY_")}


def environment_of(policy: Policy, ticket: str, folder: str) -> dict[str, str]:
    kept = {name: value for name, value in without_settings().items() if name not in _NOT_PASSED_ON}
    return {**kept, "PWD": folder, marks.RUN: ticket, **({marks.APPROVALS: "1"} if policy.approvals else {})}
