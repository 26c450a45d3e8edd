"""What the owner sends and sees. `protocol` has what companions do."""

import unicodedata
from typing import Literal

from pydantic import Field, field_validator

from armillary.infra.schema import ApiModel

MAX_NAME = 64


class HostName(ApiModel):
    name: str

    @field_validator("name")
    @classmethod
    def _is_a_label(cls, name: str) -> str:
        name = unicodedata.normalize("NFC", name).strip()
        if not 1 <= len(name) <= MAX_NAME or not name.isprintable():
            raise ValueError(f"use 1 to {MAX_NAME} printable characters")
        return name


class Invitation(ApiModel):
    host_id: int
    code: str = Field(description="Works once. A newer code for the same host replaces it.")
    command: str = Field(description="The line to paste on Linux or macOS.")
    powershell: str = Field(description="The same for Windows.")
    expires_at: int


class HostView(ApiModel):
    id: int
    name: str
    state: Literal["invited", "joined", "revoked"]
    joined_at: int | None
    last_contact: int | None = Field(description="A companion is silent while no agent is working.")
    skew_ms: int = Field(description="How far the host's clock is ahead of the server's. Under two seconds is 0.")
    companion: str | None = Field(description="The companion's version.")
    outdated: bool = Field(description="Whether this server offers a different companion.")
    python: str | None
    platform: str | None
    agents: dict[str, str | None] = Field(description="Each source that has hooks, with its version if known.")
    home: str | None
    metadata_only: bool
    whisper: str = Field(description="`off`, `scoped` or `all`, as the host has chosen.")
    briefing: bool
    vault: str | None = Field(description="Where the host says that its own copy of the vault is.")
    backlog: int = Field(description="Events waiting on the host at its last contact.")
    dropped: int = Field(description="Events that the host could not keep or the server could not read.")


class HostList(ApiModel):
    hosts: list[HostView]
