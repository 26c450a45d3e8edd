"""Stats and cost as the API shows them."""

import datetime

from pydantic import Field

from armillary.domain.prices.schemas import Usage
from armillary.infra.schema import ApiModel


class Counts(ApiModel):
    interactive_sessions: int = 0
    cron_sessions: int = 0
    prompts: int = 0
    tool_calls: int = 0
    errors: int = 0
    subagent_spawns: int = 0
    active_ms: int = Field(0, description="Summed over sessions, without gaps of over two minutes.")


class DayCounts(Counts):
    date: datetime.date


class ToolCount(ApiModel):
    tool: str
    count: int


class YearDay(ApiModel):
    date: datetime.date
    tool_calls: int


class CronHealth(ApiModel):
    id: str
    name: str
    enabled: bool
    runs: int
    ok: int
    failed: int
    avg_ms: int
    last_status: str | None
    last_at: int | None


class AskModelUse(ApiModel):
    provider: str
    model: str | None
    conversations: int
    turns: int


class AskUse(ApiModel):
    """Over all time. The cost includes answers that were stopped or deleted."""

    conversations: int
    turns: int
    by_model: list[AskModelUse]
    cost_usd: float | None
    cost_complete: bool


class Stats(ApiModel):
    generated_at: str
    days: list[DayCounts] = Field(description="The oldest first, ending today.")
    totals: Counts
    top_tools: list[ToolCount]
    clock: list[list[int]] = Field(description="Tool calls in those days, by weekday from Monday and then by hour.")
    year: list[YearDay] = Field(description="The last 365 days, whatever `days` is.")
    crons: list[CronHealth]
    ask: AskUse


class Spend(ApiModel):
    usage: Usage = Field(default_factory=Usage)
    cost_usd: float | None = Field(None, description="Null if nothing in it has a known price.")
    cost_complete: bool = Field(
        True, description="If not, some model has no known price and the cost is a lower bound."
    )
    reported_usd: float = Field(0, description="The part of the cost that the agents reported themselves.")


class ModelSpend(Spend):
    model: str


class HostSpend(Spend):
    host: str


class ProjectSpend(Spend):
    project: str | None
    place: str | None = Field(description="Its git remote, or else its folder.")


class DaySpend(Spend):
    date: datetime.date


class Cost(Spend):
    by_model: list[ModelSpend]
    by_host: list[HostSpend]
    by_project: list[ProjectSpend]
    by_day: list[DaySpend]
