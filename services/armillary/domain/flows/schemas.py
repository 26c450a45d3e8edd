"""Flows as the API shows them. Times are epoch milliseconds."""

from typing import Annotated, Literal

from pydantic import Field

from armillary.domain.sessions.signals import Outcome
from armillary.infra.schema import ApiModel

Flag = Annotated[Literal[True] | None, Field(exclude_if=lambda value: value is None)]
"""Either true or absent."""


class FlowRow(ApiModel):
    session_id: str
    host: str
    source: str
    project: str | None
    prompt: str | None = Field(description="The start of the first thing that the person typed.")
    start: int
    end: int
    ended: bool
    agent_count: int
    tool_count: int
    error_count: int


class FlowList(ApiModel):
    sessions: list[FlowRow]
    next: str | None = Field(description="Pass this as `after` for the following page.")


class Span(ApiModel):
    """A subagent."""

    id: str
    parent_id: str | None
    type: str
    node_id: str | None = Field(description="The node of that repo's agent of this type, else of a global one.")
    description: str | None
    background: bool
    start: int
    end: int | None
    lane: int = Field(description="The lowest that is free at its start. Lane 0 is the main agent's.")
    live: Flag = None
    start_unknown: Flag = None


class Tick(ApiModel):
    """A call that spawned no subagent. A failure adds a second tick, with `isError`, at the moment it failed."""

    ts: int
    tool: str
    detail: str
    agent_id: str | None = Field(description="Its span, or null for the main agent.")
    end: int | None
    outcome: Outcome | None
    is_error: Flag = None


class FlowPrompt(ApiModel):
    ts: int
    text: str


class Segment(ApiModel):
    """A stretch of activity. `vStart` and `vEnd` count active time only."""

    start: int
    end: int
    v_start: int
    v_end: int


class Break(ApiModel):
    at: int = Field(description="When the gap began.")
    skipped_ms: int


class Flow(ApiModel):
    start: int
    end: int
    active_ms: int
    lanes: int
    spans: list[Span]
    ticks: list[Tick]
    prompts: list[FlowPrompt]
    segments: list[Segment]
    breaks: list[Break]


class SessionFlow(ApiModel):
    session_id: str
    session: FlowRow
    flow: Flow
