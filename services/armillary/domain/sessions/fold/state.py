"""What the fold knows of a session. It is stored as JSON, so that a new event need not replay the old ones."""

from dataclasses import dataclass, field
from typing import Literal

from armillary.domain.sessions.signals import Outcome, Repo, Spawn, Tool

VERSION = 1
"""Raise this when a change to a dialect or to the fold should derive stored sessions again.

The board reads the old state until the scheduler has done so, so a new field needs a default.
"""

MAIN = 0
"""The number of the main agent. Subagents count from 1."""


@dataclass
class Call:
    number: int
    agent: int
    tool: Tool
    started_at: int
    ended_at: int | None = None
    outcome: Outcome | None = None
    spawns: bool = False
    end_came_first: bool = False


@dataclass
class Origin:
    """The call that made a subagent."""

    call: int
    call_id: str | None
    parent: int
    at: int
    spawn: Spawn


@dataclass
class Agent:
    """A subagent. Until the client names it, it has only an `origin`."""

    number: int
    first_seen: int
    last_seen: int
    id: str | None = None
    type: str | None = None
    origin: Origin | None = None
    ended_at: int | None = None
    tool_count: int = 0
    made_last_call: bool = False

    @property
    def started_at(self) -> int:
        return min(self.first_seen, self.origin.at) if self.origin else self.first_seen

    @property
    def parent(self) -> int:
        return self.origin.parent if self.origin else MAIN

    @property
    def background(self) -> bool:
        return self.origin is not None and self.origin.spawn.background

    @property
    def public_id(self) -> str:
        return self.id or f"agent-{self.number}"

    @property
    def public_type(self) -> str:
        return self.type or (self.origin and self.origin.spawn.type) or "agent"

    @property
    def description(self) -> str | None:
        return self.origin.spawn.description if self.origin else None


@dataclass
class Ask:
    """Something that waits for the person."""

    agent: int
    call: int | None
    text: str


@dataclass
class Prompt:
    number: int
    at: int
    text: str


@dataclass
class SessionState:
    started_at: int | None = None
    """None while only ambient events have come."""
    last_seen: int = 0
    ended_at: int | None = None
    cwd: str | None = None
    repo: Repo | None = None
    model: str | None = None
    turn: Literal["none", "open", "done", "interrupted", "failed"] = "none"
    failure: str | None = None
    compacting: bool = False
    activity: str | None = None
    prompt: str | None = None
    saw_start: bool = False
    saw_hooks: bool = False
    saw_batches: bool = False
    prompt_count: int = 0
    tool_count: int = 0
    error_count: int = 0
    subagent_stops: int = 0
    calls_made: int = 0
    agents_made: int = 0
    open_calls: list[Call] = field(default_factory=list)
    loose_calls: list[Call] = field(default_factory=list)
    """The latest calls that we closed by inference or never saw start. A late event may still complete one."""
    just_ended: list[str] = field(default_factory=list)
    """Ids of the calls that reported their end since the last batch."""
    agents: list[Agent] = field(default_factory=list)
    asks: list[Ask] = field(default_factory=list)


@dataclass
class Fold:
    """A state being advanced, with the rows that this changes."""

    state: SessionState
    at: int = 0
    calls: dict[int, Call] = field(default_factory=dict)
    prompts: list[Prompt] = field(default_factory=list)
    agents_changed: bool = False
