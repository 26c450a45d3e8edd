"""Upkeep in the API. Times are epoch milliseconds."""

from typing import Annotated, Literal

from pydantic import Field

from armillary.domain.memory.schemas import Fact, Label
from armillary.domain.memory.terms import Authority
from armillary.infra.schema import ApiModel

Kind = Literal["conflict", "duplicate", "cluster", "link"]
"""The most pressing first."""
Serial = Annotated[int, Field(ge=1, lt=2**53)]


class LinkedNote(ApiModel):
    id: str
    path: str
    title: str


class Proposal(ApiModel):
    id: int
    kind: Kind
    facts: list[Fact] = Field(description="Of a duplicate, the first is the one to keep by default.")
    text: str | None = Field(description="Of a cluster or a link, what would stand in place of the facts.")
    note: LinkedNote | None
    created_at: int


class ProposalPage(ApiModel):
    proposals: list[Proposal]
    next: int | None = Field(description="Pass it as `before` for the next page.")
    counts: dict[Kind, int] = Field(description="Of all that are open.")
    unexamined: int = Field(description="Facts that wait to be compared with their neighbours.")


class Ruling(ApiModel):
    verdict: Literal["accept", "reject"]
    keep: Label | None = Field(None, description="The id of the fact to keep, of a duplicate or a conflict.")
    text: str | None = Field(None, description="One fact to stand in place of them all. Not for a link.")


class Quote(ApiModel):
    id: str
    text: str


class UpkeepAction(ApiModel):
    id: int
    kind: Literal[Kind, "decay"]
    accepted: bool
    by: Literal["person", "agent", "scheduler"]
    agent: str | None
    host: str | None
    at: int
    undone_at: int | None
    facts: list[Quote] = Field(description="Those that it set aside, or that it left alone if rejected.")
    result: Quote | None = Field(description="The fact that was kept or written.")


class UpkeepActions(ApiModel):
    actions: list[UpkeepAction]
    next: int | None


class Verdict(Ruling):
    id: Serial = Field(description="Of the proposal.")


class OfferedFact(ApiModel):
    id: str
    text: str
    authority: Authority
    created_at: int | None


class Offer(ApiModel):
    id: int
    kind: Kind
    facts: list[OfferedFact]
    text: str | None = Field(description="Of a cluster or a link, what would stand in place of the facts.")


class Settled(ApiModel):
    id: int
    outcome: Literal["accepted", "rejected", "refused"]
    reason: str | None = None


class Maintenance(ApiModel):
    settled: list[Settled] = Field(description="One for each verdict, in order.")
    proposals: list[Offer]
    remaining: int = Field(description="Proposals that you may settle, beyond these.")
    guidance: str
