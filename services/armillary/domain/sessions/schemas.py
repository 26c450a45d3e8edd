"""Sessions as the API shows them. Times are epoch milliseconds."""

from typing import Literal

from pydantic import Field

from armillary.domain.prices.schemas import Usage
from armillary.infra.schema import ApiModel

State = Literal["running", "blocked", "idle", "stale", "failed", "ended"]
Kind = Literal["work", "startup", "housekeeping"]


class Subagent(ApiModel):
    id: str
    parent_id: str | None = Field(description="The subagent that spawned it, or null for the main agent.")
    type: str
    node_id: str | None = Field(description="The node of that repo's agent of this type, else of a global one.")
    description: str | None
    status: Literal["working", "done"]
    background: bool
    started_at: int
    ended_at: int | None
    tool_count: int


class Session(ApiModel):
    session_id: str
    source: str
    host: str
    project: str | None
    cwd: str | None
    node_id: str | None = Field(description="The node of its project note, else of its repo or folder.")
    state: State
    status: Literal["active", "ended"]
    kind: Kind
    stale: bool
    started_at: int
    last_seen: int
    activity: str | None
    prompt: str | None = Field(description="The start of the last thing that the person typed.")
    model: str | None
    tool_count: int
    prompt_count: int
    error_count: int
    saw_start: bool
    subagent_stops: int
    waiting: int = Field(description="Subagents still at work.")
    subagents: list[Subagent]


class SessionOverview(Session):
    title: str | None = Field(description="The agent's own name for the conversation.")
    usage: Usage = Field(description="Subagents included.")
    cost_usd: float | None = Field(description="Null if none of its usage has a known price.")
    cost_complete: bool = Field(description="False if some of its usage has no known price.")
    cost_reported: bool = Field(description="Whether all of the cost is the agent's own figure.")
    context_tokens: int | None = Field(description="The size of the main agent's latest prompt.")
    context_window: int | None
    transcript_rows: int
    unknown_rows: int = Field(description="Transcript rows that are stored but not understood.")


class Board(ApiModel):
    generated_at: str
    sessions: list[Session]


class BoardChange(Board):
    """The `agents` event of `/events?changes=1`: only the sessions that changed."""

    removed: list[str]
