"""The vault as the API shows it."""

from typing import Literal

from pydantic import Field, JsonValue

from armillary.infra.schema import ApiModel

EdgeKind = Literal["frontmatter", "body", "tag", "scan"]


class Node(ApiModel):
    id: str
    type: str = Field(description="From frontmatter, else the folder map, else `root`.")
    group: str = Field(description="The ring it is drawn on: its type, or its folder where that maps to none.")
    path: str | None = Field(None, description="Null for a node that is no file of the vault.")
    title: str
    folder: str | None = None
    description: str | None = None
    tags: list[str] = Field([])
    updated: str | None = None
    status: str | None = None
    dir: str | None = None
    degree: int = 0
    label: str | None = Field(None, description="The name of a scanned skill, agent or command. Null for other nodes.")
    scope: Literal["repo", "global", "host"] | None = Field(None, description="Null unless it was scanned.")
    disabled: bool | None = Field(None, description="True if every host that has it has switched it off.")


class Edge(ApiModel):
    source: str
    target: str
    kind: EdgeKind
    count: int


class Graph(ApiModel):
    generated_at: str
    vault_path: str
    revision: int = Field(description="Grows with each change to the index.")
    nodes: list[Node]
    edges: list[Edge]
    warnings: list[str]


class GraphDelta(ApiModel):
    """Turns the graph of revision `base`, or of any later one, into that of the event. Removals apply first."""

    base: int
    nodes: list[Node] = Field(description="Added or changed, whole.")
    removed_nodes: list[str]
    edges: list[Edge] = Field(description="Added or changed, whole.")
    removed_edges: list[tuple[str, str]]
    warnings: list[str] | None = Field(description="The whole list, or null if it is unchanged.")


class VaultChange(ApiModel):
    """The `vault` event of `/events?changes=1`."""

    files: list[str]
    revision: int
    delta: GraphDelta | None = Field(description="Null when so much changed that the graph should be refetched.")


class Mention(ApiModel):
    """A note that links here, with the plain text around each link."""

    id: str
    path: str
    title: str
    excerpts: list[str]


class Mentions(ApiModel):
    mentions: list[Mention]
    total: int


class Property(ApiModel):
    name: str
    html: list[str] = Field(description="Each value as sanitised inline HTML, with its links resolved.")


class Note(ApiModel):
    id: str
    path: str
    title: str
    folder: str | None
    type: str
    frontmatter: dict[str, JsonValue]
    properties: list[Property]
    markdown: str
    html: str
    tags: list[str]
    links: list[str]
    backlinks: list[str]
    unresolved: list[str]
    warnings: list[str]


class Capture(ApiModel):
    markdown: str
    html: str


class Inbox(ApiModel):
    path: str | None = Field(description="Null if the vault has no inbox note.")
    captures: list[Capture]
    lines: int = Field(description="Non-blank lines of captures.")
    triage_at: int
    ready_for_triage: bool


class IndexStatus(ApiModel):
    """Part of `/api/status`, and the `index` event."""

    state: Literal["indexing", "idle"]
    notes: int
    pending_embeddings: int
    done: int = Field(description="Files read so far in the pass under way.")
    total: int = Field(description="Files that the pass under way has to read.")
    watching: Literal["events", "polling"]


class ChangedFiles(ApiModel):
    """The `vault` event of `/events`."""

    files: list[str]
