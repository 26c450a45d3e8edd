"""Times are epoch milliseconds."""

from typing import Literal

from pydantic import Field

from armillary.domain.flows.schemas import FlowRow
from armillary.infra.schema import ApiModel

How = Literal["changed", "read", "whispered", "briefed", "recalled", "worked"]


class NoteUse(ApiModel):
    id: str
    path: str
    count: int = Field(description="How many sessions have used it.")
    last_at: int = Field(description="When one last did, in epoch milliseconds.")


class Use(ApiModel):
    notes: list[NoteUse] = Field(description="In order of path. A note that was never used is left out.")


class User(ApiModel):
    session: FlowRow | None = Field(description="Null for an agent that named no session, or one that sent no event.")
    host: str
    ways: dict[How, int] = Field(description="How many times it used the note in each way.")
    last_at: int


class Companion(ApiModel):
    id: str
    path: str
    title: str
    sessions: int = Field(description="How many used both notes.")


class NoteUsers(ApiModel):
    path: str
    count: int
    by_way: dict[How, int] = Field(description="How many sessions used it in each way.")
    by_host: dict[str, int]
    together: list[Companion] = Field(description="The notes most used with it. On the first page only.")
    users: list[User] = Field(description="The latest first.")
    next: str | None = Field(description="Pass this as `after` for the following page.")


class Touch(ApiModel):
    node_id: str
    session_id: str | None
    host: str
    how: How
    at: int


class RecentUse(ApiModel):
    touches: list[Touch] = Field(description="In order of time.")


class UseChanged(ApiModel):
    """The `use` event: the server has handed an agent a note or a fact."""
