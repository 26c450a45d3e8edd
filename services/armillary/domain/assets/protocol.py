"""The body of `POST /api/host/scan?version=1`: JSON, gzipped or not. It replaces all that the host sent before.

The promise in `hosts.protocol` holds here too.
"""

from typing import Annotated, Literal, get_args

from pydantic import Field

from armillary.domain.hosts.protocol import HostPath, Label
from armillary.infra.schema import ApiModel

VERSION = 1
MAX_BODY = 8 * 1024 * 1024
MAX_DECOMPRESSED = 32 * 1024 * 1024
MAX_REPOS = 1_000
MAX_ASSETS = 5_000
MAX_MEMORIES = 2_000
MAX_TEXT = 64_000
"""In characters. A longer text is trimmed, not refused."""

Kind = Literal["agent", "skill", "command"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Asset(ApiModel):
    kind: Label
    """A `Kind`. Any other is left out."""
    tool: Label
    """`claude`, `codex`, `gemini`, or `shared` for `.agents/skills`."""
    name: Annotated[Label, Field(min_length=1)]
    path: HostPath
    """Of the file, absolute."""
    disabled: bool = False
    text: str | None = None
    """The whole file, masked. Null from a host that sends metadata only."""
    digest: Label | None = None
    """The SHA-256 of the masked text before any trimming. It may be left out if the text is whole."""


class Repo(ApiModel):
    root: Annotated[HostPath, Field(min_length=1)]
    remote: HostPath | None = None
    worked: bool = False
    """Whether an agent has worked in it. If so, it is on the graph even without assets."""
    assets: list[Asset] = Field([])


class SentMemory(ApiModel):
    name: Annotated[HostPath, Field(min_length=1)]
    """Its path within the folder. One that is not markdown is left out."""
    text: str | None = None


class SentFolder(ApiModel):
    """Claude Code's memory of one project."""

    path: Annotated[HostPath, Field(min_length=1)]
    project: HostPath | None = None
    """The folder that it is about. Null if the host cannot tell."""
    root: HostPath | None = None
    """Of the checkout around that folder."""
    remote: HostPath | None = None
    files: list[SentMemory] = Field([])


class Scan(ApiModel):
    tools: list[Label] = Field([], max_length=50)
    """Those that the host has. It is not said to miss the global assets of any other."""
    assets: list[Asset] = Field([])
    """The global ones."""
    repos: list[Repo] = Field([], max_length=MAX_REPOS)
    memories: list[SentFolder] = Field([], max_length=MAX_MEMORIES)
    warnings: list[HostPath] = Field([], max_length=100)
