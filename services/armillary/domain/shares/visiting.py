"""What a guest can ask of an edition: its graph, a note or an attachment."""

from collections import Counter
from collections.abc import Collection
from typing import BinaryIO
from urllib.parse import quote

from sqlalchemy.orm import Session

from armillary.domain.search.public import public_file
from armillary.domain.shares.editions import Edition, guest_edition, last_edition
from armillary.domain.shares.extent import Extent
from armillary.domain.shares.markup import Address, readdress
from armillary.domain.shares.schemas import GuestGraph, GuestMention, GuestNote
from armillary.domain.vault.attachments import open_attachment
from armillary.domain.vault.decoding import nfc
from armillary.domain.vault.edges import Edges
from armillary.domain.vault.grouping import Grouping
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.render.library import Found, Library, Page
from armillary.domain.vault.render.notes import render_note
from armillary.domain.vault.schemas import Edge, Node, Property
from armillary.infra.errors import NotFoundError
from armillary.infra.settings import get_settings

NOT_SHARED = "That is not among what was shared."


def guest_graph(edition: Edition, expires_at: int | None) -> GuestGraph:
    extent, grouping, edges = edition.extent, Grouping(get_settings().folder_types), Edges()
    inner = {path: extent.inner(path) for path in edition.leaves}
    for path, leaf in edition.leaves.items():
        grouping.count(inner[path], 1)
        edges.point(inner[path], {inner[end]: weight for end, weight in leaf.links.items() if end in inner})
    grouping.settle()
    drawn = sorted((pair, weight) for pair, weight in edges.take_changes().items() if weight)
    degrees = Counter(end for pair, _ in drawn for end in pair)
    nodes = [
        Node(
            id=inner[path],
            path=inner[path],
            title=leaf.facts.title,
            type=(type_ := grouping.type_of(inner[path], leaf.facts)),
            group=grouping.group_of(inner[path], type_),
            description=leaf.facts.description,
            tags=list(leaf.facts.tags),
            degree=degrees[inner[path]],
        )
        for path, leaf in edition.leaves.items()
    ]
    return GuestGraph(
        kind=extent.kind,
        title=nodes[0].title if extent.kind == "note" else extent.path.rpartition("/")[2],
        expires_at=expires_at,
        nodes=nodes,
        edges=[Edge(source=a, target=b, kind=kind, count=count) for (a, b), (kind, count) in drawn],
    )


def guest_note(edition: Edition, inner_path: str, base: str) -> GuestNote:
    """`base` is the link's own path, under which its attachments are served."""
    leaves, inner, wanted = edition.leaves, edition.extent.inner, nfc(inner_path)
    path = next((path for path in leaves if inner(path) == wanted), None)
    if path is None:
        raise NotFoundError(NOT_SHARED)

    def resolve(source: str, targets: Collection[Target]) -> dict[Target, Found]:
        ends = ((target, leaves[source].found.get(target)) for target in targets)
        return {target: end for target, end in ends if end and (end.name in leaves or end.name in edition.attachments)}

    def read(other: str) -> Page | None:
        return leaves[other].page if other in leaves else None

    def url_of(address: Address) -> str | None:
        if address.kind == "tag":
            return f"#/note{address.query}"
        if address.kind == "note":
            return f"#/note/{quote(inner(address.name))}{address.query}" if address.name in leaves else None
        return f"{base}/file/{quote(name)}" if (name := edition.attachments.get(address.name)) else None

    leaf = leaves[path]
    return GuestNote(
        path=wanted,
        title=leaf.facts.title,
        html=readdress(render_note(leaf.page, Library(edition.flavour, resolve, read)), url_of),
        properties=[
            Property(name=name, html=[readdress(value, url_of) for value in values])
            for name, values in leaf.properties.items()
        ],
        tags=list(leaf.facts.tags),
        backlinks=[
            GuestMention(path=inner(source), title=other.facts.title, excerpt=other.contents.excerpts.get(path))
            for source, other in leaves.items()
            if path in other.links
        ],
    )


def guest_file(db: Session, extent: Extent, address: str) -> BinaryIO:
    """The caller closes it."""
    address = nfc(address)
    # A page asks for many at once, and one unchanged note of a folder is proof enough for each.
    last = last_edition(extent) if extent.kind == "folder" else None
    path = _vouched_for(last, address) or _vouched_for(guest_edition(db, extent), address)
    if path is None:
        raise NotFoundError(NOT_SHARED)
    try:
        return open_attachment(db, get_settings().vault, path)
    except NotFoundError:
        raise NotFoundError(NOT_SHARED) from None


def _vouched_for(edition: Edition | None, address: str) -> str | None:
    if edition is None:
        return None
    wanted = next((path for path, known in edition.attachments.items() if known == address), None)
    for path, leaf in edition.leaves.items():
        if wanted in leaf.contents.attachments:
            disk_path, digest = edition.files[path]
            if (file := public_file(path, disk_path)) and file.digest == digest:
                return wanted
    return None
