"""Share links as the API shows them to the owner, and shared notes as it shows them to a guest."""

from typing import Annotated, Literal

from pydantic import Field

from armillary.domain.search.schemas import Span
from armillary.domain.shares.extent import Kind
from armillary.domain.vault.schemas import Edge, Node, Property
from armillary.infra.schema import ApiModel

TOPIC = "shares"
Expiry = Annotated[int | None, Field(ge=0, lt=2**47, description="Epoch milliseconds, or null for never.")]


class NewShare(ApiModel):
    kind: Kind
    path: str = Field(max_length=4096)
    label: str = Field("", max_length=100, description="Who it is for. A guest never sees it.")
    expires_at: Expiry = None


class ShareExpiry(ApiModel):
    expires_at: Expiry


class Share(ApiModel):
    id: int
    kind: Kind
    path: str
    label: str
    state: Literal["live", "expired", "away", "deleted"]
    created_at: int
    expires_at: int | None
    opened_at: int | None = Field(description="When a guest last opened this link, to the minute.")


class ShareList(ApiModel):
    shares: list[Share]
    next: int | None = Field(description="Pass it as `before` for more.")


class ShareLink(ApiModel):
    share: Share
    url: str = Field(description="It cannot be read again.")


class ExposedNote(ApiModel):
    path: str
    title: str


class Exposure(ApiModel):
    """What a link would show at this moment."""

    notes: list[ExposedNote]
    attachments: list[str]
    withheld: list[str] = Field(description="Notes that it covers and that are private, excluded or unreadable.")
    over_limit: int = Field(description="How many more notes it covers than one link can show.")


class GuestGraph(ApiModel):
    """A node's id is its path, which begins at the shared folder."""

    kind: Kind
    title: str
    expires_at: int | None
    nodes: list[Node]
    edges: list[Edge]


class GuestMention(ApiModel):
    path: str
    title: str
    excerpt: str | None


class GuestNote(ApiModel):
    path: str
    title: str
    html: str
    properties: list[Property]
    tags: list[str]
    backlinks: list[GuestMention]


class GuestHit(ApiModel):
    path: str
    title: str
    snippet: str
    highlights: list[Span]
    title_highlights: list[Span]


class GuestHits(ApiModel):
    hits: list[GuestHit]
