"""What the fold knows of a session. It is stored as JSON, so that a new event need not replay the old ones."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from armillary.domain.sessions.signals import NO_EFFECT, Effect, MessageKind, Outcome, Repo, Spawn, Tool

VERSION = 3
"""Raise this when a change to a dialect, a transcript reader or the fold should derive stored sessions again.

The board reads the old state until the scheduler has done so, so a new field needs a default.
"""

_RUN_SLACK_MS = 60_000

MAIN = 0
"""The number of the main agent. Subagents count from 1."""
Turn = Literal["none", "open", "done", "interrupted", "failed"]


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
    seq: int = 0
    turn: str | None = None
    clock: int = 0
    effect: Effect = NO_EFFECT
    start_event: str | None = None
    end_event: str | None = None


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
    raised_at: list[int] = field(default_factory=list)
    """The own times of the first events that asked it."""


@dataclass
class Message:
    number: int
    agent: int
    kind: MessageKind
    at: int
    text: str
    seq: int
    turn: str | None
    clock: int


@dataclass
class SessionState:
    started_at: int | None = None
    """None while only ambient events have come."""
    last_seen: int = 0
    ended_at: int | None = None
    cwd: str | None = None
    repo: Repo | None = None
    model: str | None = None
    context_window: int | None = None
    title: str | None = None
    turn: Turn = "none"
    turn_id: str | None = None
    turn_ended_at: int | None = None
    failure: str | None = None
    compacting: bool = False
    activity: str | None = None
    prompt: str | None = None
    saw_start: bool = False
    saw_hooks: bool = False
    saw_batches: bool = False
    unhooked: bool = False
    """Only its transcript tells of its latest turn, so nothing will say when it ends."""
    streamed: bool = False
    """Its steps are from a run's result stream, and give way to hooks or a transcript."""
    is_run: bool = False
    run_ended_at: int | None = None
    run_failure: str | None = None
    prompt_count: int = 0
    tool_count: int = 0
    error_count: int = 0
    subagent_stops: int = 0
    calls_made: int = 0
    messages_made: int = 0
    agents_made: int = 0
    open_calls: list[Call] = field(default_factory=list)
    loose_calls: list[Call] = field(default_factory=list)
    """The latest calls that we closed by inference or never saw start. A late event may still complete one."""
    just_ended: list[str] = field(default_factory=list)
    """Ids of the calls that reported their end since the last batch."""
    agents: list[Agent] = field(default_factory=list)
    asks: list[Ask] = field(default_factory=list)

    @property
    def has_own_hooks(self) -> bool:
        return self.saw_hooks and not self.streamed

    @property
    def run_is_over(self) -> bool:
        """And nobody has taken the session up since."""
        return self.run_ended_at is not None and self.last_seen <= self.run_ended_at + _RUN_SLACK_MS


class Shift(NamedTuple):
    state: Literal["running", "blocked", "idle", "failed", "ended"]
    says: str | None = None
    """The prompt that it runs for, what it asks, or why it failed."""


@dataclass
class Fold:
    """A state being advanced, with the rows that this changes."""

    state: SessionState
    at: int = 0
    event_at: int = 0
    """The event's own time, which unlike `at` may run backwards."""
    event: str | None = None
    turn: str | None = None
    clock: int = 0
    calls: dict[int, Call] = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)
    agents_changed: bool = False
    shifts: dict[int, Shift] = field(default_factory=dict)

    @property
    def seq(self) -> int:
        return self.state.calls_made + self.state.messages_made
