"""Writes the hook payloads that a real client would, each with its time."""

from dataclasses import dataclass, field, replace
from itertools import count
from random import Random
from typing import Any

from armillary.domain.sessions.signals import Repo

_GEMINI_EVENTS = {
    "UserPromptSubmit": "BeforeAgent",
    "PreToolUse": "BeforeTool",
    "PostToolUse": "AfterTool",
    "Stop": "AfterAgent",
}
_FAILURE = "Exit Code: 1"


@dataclass(frozen=True)
class Cue:
    second: float
    """From the start of the demo. Negative for its history."""
    host: str
    source: str
    repo: Repo
    payload: dict[str, Any]


@dataclass
class Actor:
    """An agent with a clock of its own. Subagents share its `cues`."""

    host: str
    source: str
    model: str
    repo: Repo
    session: str
    second: float
    random: Random
    identity: dict[str, str] = field(default_factory=dict)
    cues: list[Cue] = field(default_factory=list)
    numbers: "count[int]" = field(default_factory=count)

    def wait(self, least: float, most: float) -> None:
        self.second += self.random.uniform(least, most)

    def emit(self, event: str, **fields: Any) -> None:
        self.second += 0.02
        name = _GEMINI_EVENTS.get(event, event) if self.source == "gemini-cli" else event
        common = {"hook_event_name": name, "session_id": self.session, "cwd": self.repo.root, "model": self.model}
        self.cues.append(Cue(self.second, self.host, self.source, self.repo, common | self.identity | fields))

    def prompt(self, text: str) -> None:
        self.emit("UserPromptSubmit", prompt=text)

    def _begin(self, tool: str, given: dict[str, Any]) -> dict[str, Any]:
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": f"call-{next(self.numbers)}"}
        self.emit("PreToolUse", **call)
        return call

    def call(self, tool: str, seconds: float = 0.3, *, fails: bool = False, asks: float = 0, **given: Any) -> None:
        """Thinks, then calls a tool. `asks` is how long the person takes to allow it."""
        self.wait(0.8, 3.2)
        call = self._begin(tool, given)
        if asks and self.source == "gemini-cli":
            self.emit("Notification", notification_type="ToolPermission")
        elif asks:
            self.emit("PermissionRequest", tool_name=tool, tool_input=given)
        self.wait(asks + seconds * 0.7, asks + seconds * 1.3)
        if fails and self.source == "claude-code":
            self.emit("PostToolUseFailure", **call, error=_FAILURE)
        else:
            self.emit("PostToolUse", **call, tool_response={"llmContent": _FAILURE} if fails else {})

    def on_file(self, tool: str, path: str) -> None:
        self.call(tool, file_path=f"{self.repo.root}/{path}")

    def spawn(self, kind: str, description: str, *, background: bool = False) -> "Subagent":
        self.wait(0.5, 1.5)
        given = {"subagent_type": kind, "description": description, "run_in_background": background}
        call, agent_id = self._begin("Agent", given), f"{kind.lower()}-{next(self.numbers)}"
        child = replace(self, identity={"agent_id": agent_id, "agent_type": kind})
        child.emit("SubagentStart")
        if background:
            self.emit("PostToolUse", **call, tool_response={"status": "async_launched", "agentId": agent_id})
        return Subagent(child, agent_id, call, background)

    def collect(self, *subagents: "Subagent") -> None:
        """Hears from each as it finishes."""
        for subagent in sorted(subagents, key=lambda each: each.actor.second):
            subagent.actor.wait(1, 2)
            subagent.actor.emit("SubagentStop")
            self.second = max(self.second, subagent.actor.second)
            if subagent.background:
                self.prompt(f"<task-notification>\n<task-id>{subagent.id}</task-id>\n</task-notification>")
            else:
                done = {"status": "completed", "agentId": subagent.id}
                self.emit("PostToolUse", **subagent.call, tool_response=done)

    def stop(self) -> None:
        self.wait(1, 3)
        self.emit("Stop")


@dataclass(frozen=True)
class Subagent:
    actor: Actor
    id: str
    call: dict[str, Any]
    background: bool
