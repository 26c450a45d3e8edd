"""What companions send and get.

An installed companion must work with every later server. So both ends ignore fields that they do not know, a new
field needs a default, and none is ever removed or given a new meaning.
"""

from typing import Annotated

from pydantic import AfterValidator, Field

from armillary.infra.schema import ApiModel
from armillary_companion.scrubbing import storable

Label = Annotated[str, AfterValidator(lambda text: storable(text[:200]))]
HostPath = Annotated[str, AfterValidator(lambda text: storable(text[:4096]))]
Count = Annotated[int, Field(ge=0, lt=2**53)]


class Contact(ApiModel):
    """In the query of every request. It arrives ahead of the body, so a slow upload is not taken for skew."""

    sent_at: Count | None = None
    backlog: Count = 0
    dropped: Count = 0


class Report(ApiModel):
    companion: Label | None = None
    build: Label | None = None
    """The SHA-256 of the host's companion.pyz."""
    python: Label | None = None
    platform: Label | None = None
    agents: dict[Label, Label | None] = Field({}, max_length=50)
    machine: Label | None = None
    home: HostPath | None = None
    metadata_only: bool = False
    whisper: Label = "off"
    briefing: bool = False
    vault: list[HostPath] = Field([], max_length=10)
    """Each spelling of the folder that holds the host's copy of the vault."""


class JoinRequest(ApiModel):
    code: str
    previous: Label | None = None
    """The digest of the token that this machine held before. The token itself may be another server's."""


class Joined(ApiModel):
    token: str
    name: str
    known: bool = False
    """Whether `previous` was this server's. If so, it has had this machine's events before."""


class Receipt(ApiModel):
    epoch: str
    name: str
    skew_ms: int
    rejected: int = 0
    """How many of a batch's events could not be stored. Sending them again would not help."""
