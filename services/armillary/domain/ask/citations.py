"""An answer as HTML, with its citations checked against the index."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from armillary.domain.ask.schemas import NoteRef
from armillary.domain.search.public import public_file
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.lookup import resolve_targets, vault_flavour
from armillary.domain.vault.markdown import Destination, Target
from armillary.domain.vault.models import NoteRow
from armillary.domain.vault.render.elements import Element, walk, written_name
from armillary.domain.vault.render.library import Found, Library
from armillary.domain.vault.render.parsed import parse
from armillary.domain.vault.render.sanitise import sanitise
from armillary.domain.vault.render.shelf import Shelf
from armillary.domain.vault.render.writer import Writer

MAX_CITATIONS = 500
_HALF_A_CITATION = re.compile(r"!?\[(?:\[[^\[\]\n]*\]?)?\Z")


@dataclass(frozen=True, slots=True)
class Cited:
    citations: list[NoteRef]
    unresolved: list[str]
    """A private note is among these, like one that does not exist."""
    any_private: bool
    html: str


def _as_one_name(destination: Destination) -> list[str]:
    """`[[C# tips]]` parses as a heading of `C`, and may be a note's whole name."""
    return [f"{destination.target.text}#{gap}{destination.subpath}" for gap in ("", " ") if destination.subpath]


def _notes_named(db: Session, names: Collection[str]) -> dict[str, NoteRow]:
    rows = db.scalars(select(NoteRow).where(or_(NoteRow.id.in_(names), NoteRow.path.in_(names)))) if names else ()
    return {name: row for row in rows for name in (row.id, row.path)}


def _resolve(db: Session, links: list[Element]) -> dict[Target, NoteRow]:
    """By id, which is what the model was told to write, and else as a link from the top of the vault."""
    written = list(dict.fromkeys(link.destination for link in links if link.destination))[:MAX_CITATIONS]
    named = _notes_named(db, {name for one in written for name in (one.target.text, *_as_one_name(one))})
    for link in links:
        if link.destination and (whole := next((n for n in _as_one_name(link.destination) if n in named), None)):
            link.destination = Destination(Target(whole), "")
    notes = {Target(name): row for name, row in named.items()}
    if others := {one.target for one in written} - notes.keys():
        files = resolve_targets(db, "", others, vault_flavour(db))
        rows = _notes_named(db, {file.path for file in files.values()})
        notes |= {target: rows[file.path] for target, file in files.items() if file.path in rows}
    return notes


def check_citations(db: Session, markdown: str) -> Cited:
    parsed = parse(markdown, Flavour())
    links = [element for top in (parsed.root, *parsed.footnotes) for element in walk(top) if element.destination]
    for link in links:
        # An answer loads nothing. The renderer already shows an image from elsewhere as a link.
        link.kind = "link" if link.kind == "embed" else link.kind
        if link.destination and not link.destination.target.text:
            link.destination = Destination(Target(written_name(link.destination)), "")
    notes = _resolve(db, links)
    targets = list(dict.fromkeys(link.destination.target for link in links if link.destination))
    cited = {target: notes[target] for target in targets if target in notes}
    private = {row for row in set(cited.values()) if public_file(row.path, row.disk_path) is None}
    public = {target: row for target, row in cited.items() if row not in private}

    found = {target: Found("note", row.path) for target, row in public.items()}
    shelf = Shelf(Library(Flavour(), resolve=lambda _source, _targets: found, read=lambda _path: None), "")
    return Cited(
        citations=[NoteRef(id=row.id, path=row.path, title=row.title) for row in dict.fromkeys(public.values())],
        unresolved=list(dict.fromkeys(target.text for target in targets if target not in public)),
        any_private=bool(private),
        html=sanitise(Writer(shelf, "", targets).whole(parsed.root.children, parsed)),
    )


def draft_html(db: Session, text: str) -> str:
    """An answer that is still arriving. A citation shows once it is whole."""
    return check_citations(db, _HALF_A_CITATION.sub("", text)).html
