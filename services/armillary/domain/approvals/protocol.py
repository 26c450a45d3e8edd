"""What a waiting hook sends and gets. As with all that companions use, no field is ever removed or changed."""

from typing import Annotated, Any

from pydantic import Field

from armillary.domain.approvals.schemas import State
from armillary.domain.hosts.protocol import Label
from armillary.infra.schema import ApiModel
from armillary_companion.waiting.approval import MAX_WAIT_SECONDS
from armillary_companion.waiting.exhibit import Withheld

MAX_BODY = 4 << 20
"""Holds the largest call that scrubbing lets through, with every character escaped."""


class Ticket(ApiModel):
    nonce: Annotated[str, Field(pattern=r"^[0-9a-f]{32,64}$")]


class Call(ApiModel):
    tool: str = Field(min_length=1, max_length=200)
    cwd: str | None = Field(max_length=4096)
    input: Any


class Request(Ticket):
    source: Label
    event_id: Label | None = None
    call: Call
    input_hash: str
    withheld: Withheld | None = None
    wait_seconds: int = Field(ge=1, le=MAX_WAIT_SECONDS)


class Verdict(Ticket):
    state: State
    input_hash: str
    reason: str | None
