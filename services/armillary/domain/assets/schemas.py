"""Scanned skills, agents and commands as the API shows them."""

from pydantic import Field

from armillary.domain.assets.protocol import Kind
from armillary.domain.vault.schemas import Note
from armillary.infra.schema import ApiModel


class AssetCopy(ApiModel):
    """One file on one host."""

    id: str
    host: str
    tool: str
    path: str
    version: int = Field(description="Copies with the same text share a number. 1 is the most common text.")
    disabled: bool


class AssetDiff(ApiModel):
    against: str = Field(description="The id of the copy that it is compared with.")
    html: str


class AssetNote(Note):
    """A scanned skill, agent, command or memory file, in the shape of a note."""

    path: str | None = Field(description="Always null: it is no file of the vault.")  # type: ignore[assignment]
    copies: list[AssetCopy]
    shown: str = Field(description="The id of the copy whose text this is.")
    diff: AssetDiff | None = Field(description="How it differs from the most common other text, if there is one.")


class Holding(ApiModel):
    host: str
    file: AssetCopy | None = Field(description="Null where it is missing.")


class Difference(ApiModel):
    node_id: str | None
    kind: Kind
    name: str
    tool: str
    repo: str | None = Field(description="Null for a global one.")
    hosts: list[Holding] = Field(description="Each host that has the repo or, for a global one, the tool.")


class ScanWarning(ApiModel):
    host: str
    text: str


class Differences(ApiModel):
    differences: list[Difference]
    total: int
    alike: int = Field(description="How many were compared and are the same everywhere.")
    scanned_hosts: int
    warnings: list[ScanWarning]


class MemoryListing(ApiModel):
    name: str = Field(description="Its path within the folder.")
    title: str
    node_id: str | None = Field(description="Null until the graph has it.")


class MemoryFolder(ApiModel):
    """Claude Code's memory of one project, on one host."""

    host_id: int
    path: str
    project: str | None = Field(description="Its name. Null if the host cannot tell which folder it is.")
    node_id: str | None = Field(description="The project's note or anchor.")
    files: list[MemoryListing]


class MemoryFolders(ApiModel):
    folders: list[MemoryFolder]
    total: int


class AssetsChanged(ApiModel):
    """The `assets` event: what some host has is no longer what it was."""
