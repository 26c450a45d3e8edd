"""Writes the hook payloads that a real client would, each with its time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random
from shlex import quote
from typing import Any

from armillary.domain.sessions.signals import Repo

_GEMINI_EVENTS = {
    "UserPromptSubmit": "BeforeAgent",
    "PreToolUse": "BeforeTool",
    "PostToolUse": "AfterTool",
    "Stop": "AfterAgent",
}
_PLANS = {"claude-code": ("TodoWrite", "todos", "content"), "codex": ("update_plan", "plan", "step")}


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
    notes: Sequence[str] = ()
    """The files of the notes about its project, in its host's copy of the vault."""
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

    def call(
        self, tool: str, seconds: float = 0.3, *, gives: str = "", fails: bool = False, asks: float = 0, **given: Any
    ) -> None:
        """Thinks, then calls a tool. `gives` is its output, and `asks` how long the person takes to allow it."""
        call = self._run(tool, given, seconds, asks)
        if fails and self.source == "claude-code":
            self.emit("PostToolUseFailure", **call, error=f"Exit code 1\n{gives}")
        elif self.source == "gemini-cli":
            self.emit("PostToolUse", **call, tool_response={"llmContent": gives + "\nExit Code: 1" * fails})
        else:
            self.emit("PostToolUse", **call, tool_response=gives)

    def _run(self, tool: str, given: dict[str, Any], seconds: float = 0.3, asks: float = 0) -> dict[str, Any]:
        self.wait(0.8, 3.2)
        call = self._begin(tool, given)
        if asks and self.source == "gemini-cli":
            self.emit("Notification", notification_type="ToolPermission")
        elif asks:
            self.emit("PermissionRequest", tool_name=tool, tool_input=given)
        self.wait(asks + seconds * 0.7, asks + seconds * 1.3)
        return call

    def on_file(self, tool: str, path: str, gives: str = "") -> None:
        self.call(tool, gives=gives, file_path=f"{self.repo.root}/{path}")

    def edit(self, tool: str, path: str, diff: str) -> None:
        """`diff` is the lines of one hunk."""
        path, lines = f"{self.repo.root}/{path}", diff.split("\n")
        old, new = (sum(not line.startswith(sign) for line in lines) for sign in "+-")
        start = 1 if tool == "Write" else 12
        hunk = {"oldStart": start, "oldLines": old, "newStart": start, "newLines": new, "lines": lines}
        shown = {"filePath": path, "fileDiff": f"Index: {path}\n@@ -{start},{old} +{start},{new} @@\n{diff}"}
        gemini = self.source == "gemini-cli"
        response = {"returnDisplay": shown} if gemini else {"filePath": path, "structuredPatch": [hunk]}
        self.emit("PostToolUse", **self._run(tool, {"file_path": path}), tool_response=response)

    def consult(self, *, amends: bool = False) -> None:
        """Reads the first of its notes and one more, which it may add to."""
        read, edit = ("read_file", "replace") if self.source == "gemini-cli" else ("Read", "Edit")
        other = self.notes[len(self.cues) % len(self.notes) :][:1] if self.notes else ()
        uses = [(read, path) for path in dict.fromkeys((*self.notes[:1], *other))]
        for tool, path in uses + [(edit, path) for path in other if amends]:
            name, given = (
                ("Bash", {"command": f"cat {quote(path)}"}) if self.source == "codex" else (tool, {"file_path": path})
            )
            self.emit("PostToolUse", **self._begin(name, given), tool_response="")

    def plan(self, items: Sequence[str], done: int) -> None:
        statuses = ["completed"] * done + ["in_progress"] + ["pending"] * len(items)
        tool, key, word = _PLANS[self.source]
        listed = [{word: item, "status": status} for item, status in zip(items, statuses, strict=False)]
        self.emit("PostToolUse", **self._begin(tool, {key: listed}), tool_response="")

    def spawn(self, kind: str, description: str, report: str, *, background: bool = False) -> "Subagent":
        self.wait(0.5, 1.5)
        given = {"subagent_type": kind, "description": description, "run_in_background": background}
        call, agent_id = self._begin("Agent", given), f"{kind.lower()}-{next(self.numbers)}"
        child = replace(self, identity={"agent_id": agent_id, "agent_type": kind})
        child.emit("SubagentStart")
        if background:
            self.emit("PostToolUse", **call, tool_response={"status": "async_launched", "agentId": agent_id})
        return Subagent(child, agent_id, call, background, report)

    def collect(self, *subagents: "Subagent") -> None:
        """Hears from each as it finishes."""
        for subagent in sorted(subagents, key=lambda each: each.actor.second):
            subagent.actor.wait(1, 2)
            subagent.actor.emit("SubagentStop", last_assistant_message=subagent.report)
            self.second = max(self.second, subagent.actor.second)
            if subagent.background:
                self.prompt(f"<task-notification>\n<task-id>{subagent.id}</task-id>\n</task-notification>")
            else:
                done = {"status": "completed", "agentId": subagent.id}
                self.emit("PostToolUse", **subagent.call, tool_response=done)

    def stop(self, reply: str) -> None:
        self.wait(1, 3)
        self.emit("Stop", **{"prompt_response" if self.source == "gemini-cli" else "last_assistant_message": reply})


@dataclass(frozen=True)
class Subagent:
    actor: Actor
    id: str
    call: dict[str, Any]
    background: bool
    report: str
