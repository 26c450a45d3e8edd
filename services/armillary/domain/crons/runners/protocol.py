"""What a runner sends and gets. The rules of `hosts.protocol` hold here too."""

from typing import Annotated, Literal

from pydantic import Field

from armillary.domain.hosts.protocol import Count, HostPath, Label
from armillary.infra.schema import ApiModel

MAX_OFFER = 512 * 1024
MAX_PROGRESS = 8 * 1024 * 1024
Ticket = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
"""The host's own name for a run, chosen before it asks for one. Asking again with it gives the same run."""


class Offer(ApiModel):
    """What a host allows. It is only shown: the host itself enforces it."""

    folders: list[HostPath] = Field([], max_length=100)
    """With all below them. A job that names no folder runs in the first."""
    agents: list[Label] = Field([], max_length=20)
    tools: list[Label] = Field([], max_length=200)
    """What Claude Code may use without asking, beyond its mode."""
    mode: Label = "read"
    budget_usd: float | None = Field(None, ge=0, allow_inf_nan=False)
    """For one run of Claude Code. The others have no cap."""
    max_minutes: Count | None = None


class OfferChange(ApiModel):
    offer: Offer | None


class Claim(ApiModel):
    ticket: Ticket
    offer: Offer


class Assignment(ApiModel):
    job: str
    agent: str
    prompt: str
    cwd: str | None
    timeout_ms: int


class Answer(ApiModel):
    run: Assignment | None = None
    spent: bool = False
    """The ticket's run is over, so the host needs a new one."""


class Ending(ApiModel):
    how: Literal["exited", "refused", "overlap", "timed-out", "cancelled", "stopped", "lost"]
    reason: HostPath | None = None
    exit_code: int | None = Field(None, ge=-(2**32), le=2**32)


class Progress(ApiModel):
    ticket: Ticket
    offset: Count = 0
    lines: str = ""
    """Whole lines of the run's journal, from `offset`."""
    ending: Ending | None = None
    """Only with the journal's last lines."""


class Standing(ApiModel):
    received: int
    cancel: bool = False
    closed: bool = False
    """The server wants no more of this run."""
