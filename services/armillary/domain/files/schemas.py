"""File uses as the API shows them. Times are epoch milliseconds."""

from pydantic import Field

from armillary.domain.sessions.schemas import State
from armillary.domain.shell.findings import Access
from armillary.infra.schema import ApiModel


class UsedPath(ApiModel):
    path: str = Field(description="Absolute, with forward slashes.")
    access: Access = Field(description="`write` if it was ever written, deleted or moved away.")
    reads: int
    writes: int
    certain: bool = Field(description="False if only a branch that may not have run, or a failed command, names it.")
    last_at: int


class UsedFile(UsedPath):
    place: str | None = Field(description="The key of its repo, or of the session's folder.")
    place_path: str | None = Field(description="Its path inside that place.")


class UsedElsewhere(UsedPath):
    machine: str = Field(description="`ssh:NAME`, `container:NAME` or `pod:NAME`.")
    pattern: bool


class FileCounts(ApiModel):
    read: int = Field(description="Files that were only read.")
    written: int
    patterns: int
    elsewhere: int


class Undetermined(ApiModel):
    unnamed: int = Field(description="Uses of files whose names only running the command would tell.")
    unread: int = Field(description="Scripts that could not be read, or not to their end.")
    unknown_commands: int


class SessionFiles(ApiModel):
    files: list[UsedFile] = Field(description="On the session's own host, by path.")
    next: str | None = Field(description="Give it as `after` for the rest of `files`.")
    patterns: list[UsedPath] = Field(description="Wildcards and searched folders, whose matches are not known.")
    elsewhere: list[UsedElsewhere]
    counts: FileCounts
    undetermined: Undetermined


class FilesChange(ApiModel):
    """The `files` event."""

    sessions: list[str]


class FileInHand(ApiModel):
    path: str = Field(description="Inside the place.")
    access: Access
    last_at: int
    collides: bool


class Presence(ApiModel):
    session_id: str
    host: str
    source: str
    state: State
    last_seen: int
    prompt: str | None
    files: list[FileInHand] = Field(description="A few: those that collide, then those written, the latest first.")
    file_count: int


class Workplace(ApiModel):
    place: str
    name: str
    node_id: str | None = Field(description="The node of its project note, else of the repo or folder.")
    sessions: list[Presence] = Field(description="Those that collide, then the live ones, the newest first.")


class Workplaces(ApiModel):
    places: list[Workplace]
