"""A scanned skill, agent, command or memory file as the reader shows it."""

import difflib
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.assets.differences import numbered
from armillary.domain.assets.documents import is_toml, split_asset
from armillary.domain.assets.holdings import Copy, Holdings
from armillary.domain.assets.memory_folders import folder_library
from armillary.domain.assets.models import AssetRow, MemoryFileRow
from armillary.domain.assets.schemas import AssetCopy, AssetDiff, AssetNote
from armillary.domain.assets.survey import current_holdings
from armillary.domain.projects.lookup import current_atlas
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.frontmatter import Document
from armillary.domain.vault.lookup import find_node
from armillary.domain.vault.models import NodeRow
from armillary.domain.vault.render.library import Library, Page
from armillary.domain.vault.render.notes import render_note, render_properties, render_source
from armillary.domain.vault.schemas import Property
from armillary.infra.errors import NotFoundError

MAX_DIFF_LINES = 3_000
_WITHHELD = "Its host sent no text, which happens when it sends metadata only."
# What a host sends must not be able to embed a note or an attachment of the vault.
_NO_VAULT = Library(Flavour(), lambda _source, _targets: {}, lambda _path: None)


def _text(db: Session, copy: Copy) -> str | None:
    return db.scalar(select(AssetRow.text).where(AssetRow.id == copy.id))


def _diff(db: Session, text: str | None, others: list[Copy]) -> AssetDiff | None:
    other = next((copy for copy in others if copy.readable), None)
    if text is None or other is None:
        return None
    before, after = ((each or "").splitlines()[:MAX_DIFF_LINES] for each in (_text(db, other), text))
    lines = list(islice(difflib.unified_diff(before, after, n=2, lineterm=""), 2, None))
    return AssetDiff(against=other.id, html=render_source("\n".join(lines), "diff")) if lines else None


def read_asset(db: Session, node_id: str, copy_id: str | None = None) -> AssetNote | None:
    """None if no scanned node has the id. Needs a snapshot."""
    node = find_node(db, node_id)
    if node is None or node.scope is None:
        return None
    holdings, ids = current_holdings(db), current_atlas(db).chart.assets
    if node.scope == "host":
        return _read_memory(db, node, holdings, ids)
    copies = next((found for key, found in holdings.by_asset().items() if ids.get(key) == node.id), [])
    shown = numbered(copies, holdings)
    ranked = sorted(copies, key=lambda copy: (not copy.readable, shown[copy.id].version))
    chosen = next((copy for copy in ranked if copy_id in (None, copy.id)), None)
    if chosen is None:
        raise NotFoundError(f"No host has that copy of {node.id} any more.")

    text = _text(db, chosen)
    diff = _diff(db, text, [copy for copy in ranked if copy.digest != chosen.digest])
    return _as_note(node, text, _NO_VAULT, shown[chosen.id], list(shown.values()), diff)


def _read_memory(db: Session, node: NodeRow, holdings: Holdings, ids: dict[str, str]) -> AssetNote:
    file = next((each for each in holdings.memories if ids.get(each.key) == node.id), None)
    if file is None:
        raise NotFoundError(f"Its host no longer sends {node.id}.")
    text = db.scalar(select(MemoryFileRow.text).where(MemoryFileRow.id == file.id))
    host, path = holdings.hosts[file.site.host].name, f"{file.folder}/{file.name}"
    copy = AssetCopy(id=file.id, host=host, tool="claude", path=path, version=1, disabled=False)
    return _as_note(node, text, folder_library(db, file, holdings, ids), copy, [copy])


def _as_note(
    node: NodeRow,
    text: str | None,
    library: Library,
    chosen: AssetCopy,
    copies: list[AssetCopy],
    diff: AssetDiff | None = None,
) -> AssetNote:
    document = Document("", warning=_WITHHELD) if text is None else split_asset(chosen.path, text)
    html = render_note(Page(node.id, node.title, document.body), library)
    if document.block and not document.properties:
        html = render_source(document.block, "toml" if is_toml(chosen.path) else "yaml") + html
    properties = render_properties(node.id, document.properties, library)
    return AssetNote(
        id=node.id,
        path=None,
        title=node.title,
        folder=None,
        type=node.type,
        frontmatter=document.properties,
        properties=[Property(name=name, html=values) for name, values in properties.items()],
        markdown=document.body,
        html=html,
        tags=[],
        links=[],
        backlinks=[],
        unresolved=[],
        warnings=[document.warning] if document.warning else [],
        copies=copies,
        shown=chosen.id,
        diff=diff,
    )
