"""Jobs and runs as the API shows them. Times are epoch milliseconds."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from armillary.domain.ask.schemas import storable
from armillary.infra.schema import ApiModel

Kind = Literal["agent", "ask"]
Agent = Literal["claude-code", "codex", "gemini-cli"]
Trigger = Literal["schedule", "manual", "catch-up"]
Ending = Literal["ok", "failed", "timed-out", "cancelled", "skipped", "missed", "lost"]
State = Literal["queued", "running", "checking"] | Ending

Text = Annotated[str, AfterValidator(storable)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000), AfterValidator(storable)]


class Expectations(ApiModel):
    """What must be true after a run for it to count as ok."""

    note_changed: Line | None = Field(None, description="A note's path or id, or a folder with a closing slash.")
    output_matches: Text | None = Field(None, description="A regular expression.")


class Task(ApiModel):
    """The job as it was when a run was made, so that editing it changes no run."""

    version: Literal[1] = 1
    name: str
    kind: Kind = "agent"
    agent: Agent = "claude-code"
    prompt: str
    cwd: str | None = None
    timeout_ms: int = 600_000
    expect: Expectations = Expectations()
    schedule: str
    timezone: str = "UTC"
