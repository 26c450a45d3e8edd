"""A scanned skill, agent or command as the reader shows it."""

import difflib
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.assets.differences import numbered
from armillary.domain.assets.documents import is_toml, split_asset
from armillary.domain.assets.holdings import Copy
from armillary.domain.assets.models import AssetRow
from armillary.domain.assets.schemas import AssetDiff, AssetNote
from armillary.domain.assets.survey import current_holdings
from armillary.domain.projects.lookup import current_atlas
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.frontmatter import Document
from armillary.domain.vault.lookup import find_node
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
    copies = next((found for key, found in holdings.by_asset().items() if ids.get(key) == node.id), [])
    shown = numbered(copies, holdings)
    ranked = sorted(copies, key=lambda copy: (not copy.readable, shown[copy.id].version))
    chosen = next((copy for copy in ranked if copy_id in (None, copy.id)), None)
    if chosen is None:
        raise NotFoundError(f"No host has that copy of {node.id} any more.")

    text = _text(db, chosen)
    document = Document("", warning=_WITHHELD) if text is None else split_asset(chosen.path, text)
    path = f"{node.id}.md"
    html = render_note(Page(path, node.title, document.body), _NO_VAULT)
    if document.block and not document.properties:
        html = render_source(document.block, "toml" if is_toml(chosen.path) else "yaml") + html
    properties = render_properties(path, document.properties, _NO_VAULT)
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
        copies=list(shown.values()),
        shown=chosen.id,
        diff=_diff(db, text, [copy for copy in ranked if copy.digest != chosen.digest]),
    )
