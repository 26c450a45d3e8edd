"""Times are epoch milliseconds."""

from pydantic import Field

from armillary.domain.stats.schemas import ModelSpend, Spend
from armillary.infra.schema import ApiModel


class HotFile(ApiModel):
    place: str = Field(description="The key of its repo or folder.")
    path: str = Field(description="Inside that place.")
    sessions: int
    reads: int
    writes: int
    last_at: int


class Worker(ApiModel):
    """One agent on one host."""

    source: str
    host: str
    sessions: int
    last_at: int


class Delegate(ApiModel):
    """One type of subagent."""

    type: str
    node_id: str | None
    runs: int


class Project(ApiModel):
    places: list[str] = Field(description="Its repos and folders.")
    sessions: int
    tool_calls: int
    last_at: int | None
    spend: Spend
    by_model: list[ModelSpend]
    hot_files: list[HotFile] = Field(description="The 20 that the most sessions used, then the most written.")
    agents: list[Worker]
    subagents: list[Delegate] = Field(description="The 50 that ran most.")
    crons: list[str] = Field(description="The ids of the jobs that run in it.")
