"""Times are epoch milliseconds."""

from typing import Literal

from pydantic import Field

from armillary.domain.use.schemas import Touch
from armillary.infra.schema import ApiModel


class Change(ApiModel):
    at: int
    state: Literal["running", "blocked", "idle", "failed", "ended"]
    says: str | None = Field(description="The prompt that it ran for, what it asked, or why it failed.")


class Errand(ApiModel):
    """A subagent."""

    id: str
    parent_id: str | None
    type: str
    node_id: str | None
    description: str | None
    started_at: int
    ended_at: int = Field(description="If it reported no end, when its silence made it count as done.")


class Track(ApiModel):
    session_id: str
    source: str
    host: str
    project: str | None
    node_id: str | None
    started_at: int
    heard: list[tuple[int, int]] = Field(description="From and to when it was never silent for 20 seconds.")
    changes: list[Change] = Field(description="Before silence and subagents are taken into account.")
    subagents: list[Errand]


class Replay(ApiModel):
    sessions: list[Track]
    touches: list[Touch]
    activity: list[int] = Field(description="Prompts and tool calls, in equal parts of the window.")
    whole_from: int | None = Field(description="Set if the window held too much: before this, some is left out.")
