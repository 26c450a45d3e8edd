"""What the owner sees and sends. `protocol` has what companions do."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from armillary.infra.schema import ApiModel
from armillary_companion.scrubbing import storable
from armillary_companion.waiting.exhibit import Withheld

Outcome = Literal["allowed", "denied", "passed", "answered", "expired", "abandoned"]
State = Literal["waiting", Outcome]


class ApprovalHead(ApiModel):
    id: int
    state: State
    host: str
    source: str
    session_id: str | None
    project: str | None
    tool: str
    summary: str = Field(description="One line of the input. Decide by `input`, never by this.")
    asked_at: int
    expires_at: int
    closed_at: int | None
    decided_by: str | None = Field(description="The name and number of the token that decided.")
    reason: str | None
    delivered_at: int | None = Field(description="When the hook fetched the decision.")


class InputField(ApiModel):
    name: str
    text: str
    is_json: bool = Field(description="Whether the value is not a string, and `text` is its JSON.")


class Approval(ApprovalHead):
    cwd: str | None
    input: list[InputField]
    nonce: str
    input_hash: str
    withheld: Withheld | None = Field(description="Why `input` is not whole. The request then cannot be allowed.")


class ApprovalPage(ApiModel):
    approvals: list[ApprovalHead]
    next: int | None = Field(description="Pass it as `before` for older ones.")


class Decision(ApiModel):
    decision: Literal["allow", "deny", "pass"] = Field(description="`pass` leaves it to the agent's own prompt.")
    nonce: str
    input_hash: str
    reason: Annotated[str, Field(max_length=2000), AfterValidator(storable)] = ""
