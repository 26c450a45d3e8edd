"""Traces as the API shows them. Times are epoch milliseconds."""

from typing import Literal, NotRequired

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from armillary.domain.files.kinds import StepKind
from armillary.domain.flows.schemas import FlowRow
from armillary.domain.sessions.signals import MessageKind, Outcome
from armillary.infra.schema import ApiModel


# A plain dict, since a trace has thousands and most have few of these fields.
class TraceEntry(TypedDict):
    """`parent` is the key of the step that spawned its subagent. `more` says that `title` is only a start."""

    key: str
    type: Literal["step"] | MessageKind
    at: int
    title: str
    more: NotRequired[bool]
    parent: NotRequired[str]
    kind: NotRequired[StepKind]
    outcome: NotRequired[Outcome]
    took: NotRequired[int]
    exitCode: NotRequired[int]
    added: NotRequired[int]
    removed: NotRequired[int]


class TraceBlock(ApiModel):
    # Or the API's description would call every field of an entry required.
    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    digest: str
    entries: list[TraceEntry] | None = Field(description="Null if `have` holds this digest at this place.")


class Trace(ApiModel):
    session: FlowRow
    blocks: list[TraceBlock]


class TraceDiff(ApiModel):
    path: str
    lines: list[str] = Field(description="Unified hunks, with no file header.")


class TraceDetail(ApiModel):
    key: str
    text: str | None = Field(None, description="All of a message.")
    html: str | None = Field(None, description="A reply, sanitised.")
    tool: str | None = None
    input: str | None = None
    output: str | None = None
    diffs: list[TraceDiff] = Field(default_factory=list)


class TraceDetails(ApiModel):
    details: list[TraceDetail]


class TraceMatches(ApiModel):
    keys: list[str] = Field(description="In the order of the page.")


class PlanItem(ApiModel):
    text: str
    status: Literal["pending", "active", "done", "dropped"]


Filling = Literal["summary", "prompts", "replies", "reading", "commands", "edits", "other"]


class ContextPart(ApiModel):
    name: Filling
    tokens: int = Field(description="Estimated from the length of the text.")


class TraceContext(ApiModel):
    compacted_at: int | None
    tokens: int | None = Field(description="Measured: the main agent's latest prompt, unless compacted since.")
    parts: list[ContextPart] = Field(description="Since the last compaction. They never exceed `tokens`.")


class Resume(ApiModel):
    shell: Literal["sh", "powershell"]
    command: str


class TraceSummary(ApiModel):
    plan: list[PlanItem]
    context: TraceContext
    resume: Resume | None
