"""What a result stream has told so far, in words that all agents share."""

from collections import Counter
from dataclasses import dataclass, field

from armillary.domain.sessions.dialects.fields import Payload, shorten
from armillary.domain.sessions.signals import Outcome
from armillary.domain.usage.spending import Spent

_REMEMBERED = 500
MAX_REASON = 400


@dataclass(frozen=True)
class Said:
    text: str


@dataclass(frozen=True)
class Noted:
    """The client's own remark, such as a retry."""

    text: str


@dataclass(frozen=True)
class Called:
    call_id: str
    tool: str
    input: Payload
    agent_id: str | None = None


@dataclass(frozen=True)
class Returned:
    call_id: str
    tool: str
    outcome: Outcome
    output: str
    agent_id: str | None = None
    exit_code: int | None = None
    child_id: str | None = None


@dataclass(frozen=True)
class ChildStarted:
    agent_id: str
    agent_type: str | None


@dataclass(frozen=True)
class ChildStopped:
    agent_id: str
    reply: str | None


@dataclass(frozen=True)
class Answered:
    """A turn ended well."""

    reply: str | None


Step = Said | Noted | Called | Returned | ChildStarted | ChildStopped | Answered


def remember(known: dict[str, str], key: str, value: str) -> None:
    known[key] = value
    if len(known) > _REMEMBERED:
        del known[next(iter(known))]


@dataclass
class Account:
    """It is stored as JSON, so a new field needs a default."""

    session: str | None = None
    """The agent's own id for it."""
    model: str | None = None
    reply: str | None = None
    concluded: bool = False
    """Its last turn has a result."""
    failure: str | None = None
    complaint: str | None = None
    """The last thing that might explain a stream with no end."""
    spent: dict[str, Spent] = field(default_factory=dict)
    tools: dict[str, str] = field(default_factory=dict)
    """The name of each open call, by its id."""
    denied: dict[str, str] = field(default_factory=dict)
    children: dict[str, str] = field(default_factory=dict)
    """By the id of the call that made each."""
    responses: dict[str, str] = field(default_factory=dict)
    """The model of each of the latest that are counted in `spent`."""

    def fail(self, what: str, detail: str | None = None) -> None:
        self.failure = self.failure or (f"{what}: {shorten(detail, MAX_REASON)}" if detail else f"{what}.")

    def deny(self, call_id: str | None, tool: str | None) -> None:
        remember(self.denied, call_id or str(len(self.denied)), tool or "a tool")

    def fault(self, exit_code: int | None) -> str | None:
        """Why a run whose agent exited by itself has failed, if it has."""
        if self.failure:
            return self.failure
        how = f"was ended by signal {-exit_code}" if exit_code and exit_code < 0 else f"exited with status {exit_code}"
        if not self.concluded:
            return f"The agent {how} and gave no result" + (f": {self.complaint}" if self.complaint else ".")
        if self.denied:
            counts = Counter(self.denied.values()).most_common(10)
            tools = ", ".join(tool if count == 1 else f"{tool} ({count} times)" for tool, count in counts)
            return f"It was denied {tools}. The host decides what a run may use."
        return f"The agent {how}." if exit_code else None
