"""What an event means, in words that all dialects share. A dialect makes these, and the fold reads them."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["ok", "error", "denied", "interrupted", "rejected", "unknown"]
"""`rejected`: refused by the client before it began. `unknown`: its end was never reported."""
MessageKind = Literal["prompt", "reply", "reasoning", "compaction", "interrupt", "failure", "notice"]
"""`failure`: the turn ended in an error. `notice`: the client began a turn, as to report a finished task."""
RunEnd = Literal["done", "interrupted", "failed", "lost"]


@dataclass(frozen=True)
class Tool:
    """A call, as far as one event describes it."""

    name: str
    call_id: str | None = None
    detail: str = ""
    fingerprint: str = ""
    """Equal for equal input, which pairs the events of a call that has no id."""
    pair: str | None = None
    """Where a transcript may not know the call by its id: what both it and the hooks do know."""


@dataclass(frozen=True)
class Effect:
    exit_code: int | None = None
    added: int | None = None
    removed: int | None = None


NO_EFFECT = Effect()


@dataclass(frozen=True)
class Spawn:
    type: str | None
    description: str | None
    background: bool


@dataclass(frozen=True)
class Started:
    """The client started, resumed, or came back from a compaction (`fresh` is then False)."""

    fresh: bool = True


@dataclass(frozen=True)
class Prompted:
    text: str


@dataclass(frozen=True)
class Woken:
    """A turn began that the person did not ask for, such as one that reports a finished task."""

    text: str = ""


@dataclass(frozen=True)
class CallStarted:
    tool: Tool
    spawn: Spawn | None = None
    asks_person: bool = False
    unmarked: bool = False
    """The client does not say which agent made the call."""
    last_of_agent: bool = False


@dataclass(frozen=True)
class CallEnded:
    tool: Tool
    outcome: Outcome
    child_id: str | None = None
    """For a spawn, the subagent that it made."""
    child_runs_on: bool | None = None
    effect: Effect = NO_EFFECT


@dataclass(frozen=True)
class BatchEnded:
    """These calls are over. Those that reported no end of their own were denied."""

    tools: tuple[Tool, ...]
    rejected: tuple[Tool, ...] = ()


@dataclass(frozen=True)
class Asked:
    """The agent waits for the person. `tool` is None when the event does not name the call."""

    reason: str
    tool: Tool | None = None


@dataclass(frozen=True)
class Answered:
    pass


@dataclass(frozen=True)
class SubagentStarted:
    pass


@dataclass(frozen=True)
class SubagentStopped:
    reply: str | None = None


@dataclass(frozen=True)
class TaskFinished:
    """The parent was told that a background task is over."""

    task_id: str
    call_id: str | None


@dataclass(frozen=True)
class TurnEnded:
    how: Literal["done", "interrupted", "failed"] = "done"
    reason: str | None = None
    still_running: tuple[str, ...] | None = None
    """Every background task, where the client lists them."""
    reply: str | None = None


@dataclass(frozen=True)
class TurnReported:
    """A whole turn in one event, from a client whose hooks are off."""

    prompt: str
    reply: str | None = None


@dataclass(frozen=True)
class Waiting:
    """The client says that it is waiting for a prompt."""


@dataclass(frozen=True)
class Compacting:
    finished: bool
    summary: str = ""


@dataclass(frozen=True)
class Ended:
    pass


@dataclass(frozen=True)
class RunBegan:
    """A runner started the session for a job."""


@dataclass(frozen=True)
class RunEnded:
    """The verdict on that run, which no hook knows. A later one replaces it."""

    how: RunEnd
    reason: str | None = None


Signal = (
    Started
    | Prompted
    | Woken
    | CallStarted
    | CallEnded
    | BatchEnded
    | Asked
    | Answered
    | SubagentStarted
    | SubagentStopped
    | TaskFinished
    | TurnEnded
    | TurnReported
    | Waiting
    | Compacting
    | Ended
    | RunBegan
    | RunEnded
)
UNHOOKED = (TurnReported, RunBegan, RunEnded)


@dataclass(frozen=True)
class Repo:
    """The git checkout that an event's folder lies in, as the companion found it."""

    root: str
    remote: str | None = None


@dataclass(frozen=True)
class Reading:
    """One event, understood. With no signals it only shows that the session is alive."""

    signals: tuple[Signal, ...] = ()
    cwd: str | None = None
    repo: Repo | None = None
    model: str | None = None
    agent_id: str | None = None
    agent_type: str | None = None
    turn: str | None = None
    """The client's id for the turn."""
    clock: int | None = None
    """The payload's own time."""
    context_window: int | None = None
    ambient: bool = False
    """Housekeeping that must not put a session on the board, or keep one alive."""
    streamed: bool = False
    """From a run's result stream, which counts only while the session has no hooks and no transcript."""

    @property
    def is_hooked(self) -> bool:
        """Whether it shows that the session's hooks work."""
        return not self.streamed and any(not isinstance(each, UNHOOKED) for each in self.signals)
