"""A note as the reader shows it: text fresh from the disk, and links from the index."""

import errno
from collections.abc import Collection
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.memory.trailer import TRAILER
from armillary.domain.vault.decoding import decode, unreadable
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.frontmatter import Document
from armillary.domain.vault.lookup import (
    find_note,
    note_links,
    resolve_targets,
    vault_flavour,
)
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.models import LinkRow, NoteRow
from armillary.domain.vault.parsing import split_note
from armillary.domain.vault.places import in_memory, is_document
from armillary.domain.vault.render.library import Found, Library, Page
from armillary.domain.vault.render.notes import render_note, render_properties, render_source
from armillary.domain.vault.roots import roots_of
from armillary.domain.vault.schemas import Note, Property
from armillary.infra.errors import NotFoundError

GONE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EINVAL)
"""What opening a file gives when it was removed, or replaced by a link or a folder."""


def read_note(db: Session, vault: Path, id_or_path: str) -> Note:
    row = find_note(db, id_or_path)
    if row is None:
        raise NotFoundError(f"No note has the id or path {id_or_path!r}.")
    library = open_library(db, vault)
    warnings = list(row.warnings)
    try:
        document = read_document(vault, row, library.flavour)
    except OSError as error:
        if error.errno in GONE:
            raise NotFoundError(f"{row.path} is no longer in the vault.") from None
        document = Document("", warning=unreadable(error))
    if document.warning and document.warning not in warnings:
        warnings.append(document.warning)

    html = render_note(_page(row, document), library)
    if document.warning and document.block and not document.properties:
        html = render_source(document.block, "yaml") + html
    properties = render_properties(row.path, document.properties, library)
    links = note_links(db, row)
    return Note(
        id=row.id,
        path=row.path,
        title=row.title,
        folder=row.folder,
        type=row.type,
        frontmatter=document.properties,
        properties=[Property(name=name, html=values) for name, values in properties.items()],
        markdown=document.body,
        html=html,
        tags=row.tags,
        links=links.links,
        backlinks=links.backlinks,
        unresolved=links.unresolved,
        warnings=warnings,
    )


def read_document(vault: Path, row: NoteRow, flavour: Flavour) -> Document:
    """Raises OSError."""
    # As Logseq's properties, a document's first lines could pass for its provenance.
    return split_note(decode(roots_of(vault).read(row.disk_path)).text, Flavour() if in_memory(row.path) else flavour)


def _page(row: NoteRow, document: Document) -> Page:
    # A fact's trailer is a comment, but text before it such as `<style>` can keep it from being read as one.
    is_topic = in_memory(row.path) and not is_document(row.path)
    return Page(row.path, row.title, TRAILER.sub("", document.body) if is_topic else document.body)


def open_library(db: Session, vault: Path) -> Library:
    """The whole vault, as its owner may see it."""
    flavour = vault_flavour(db)

    def resolve(source: str, targets: Collection[Target]) -> dict[Target, Found]:
        found = {
            target: Found("note" if file.id is not None else "attachment", file.path)
            for target, file in resolve_targets(db, source, targets, flavour).items()
        }
        if missed := [target for target in targets if target not in found and target.form == "wiki"]:
            # A link that is newer than the index will have a ghost of its own name.
            ghosts = {target.text: target.text for target in missed} | _ghost_ids(db, source)
            found |= {target: Found("ghost", id_) for target in missed if (id_ := ghosts[target.text])}
        return found

    def read(path: str) -> Page | None:
        row = find_note(db, path)
        try:
            return _page(row, read_document(vault, row, flavour)) if row else None
        except OSError:
            return None

    return Library(flavour, resolve, read)


def _ghost_ids(db: Session, source: str) -> dict[str, str | None]:
    """By link text. Several spellings may share one ghost, and some links, such as a template's, have none."""
    missed = (LinkRow.source == source, LinkRow.target.is_(None), LinkRow.form == "wiki")
    return {link.text: link.node for link in db.scalars(select(LinkRow).where(*missed))}
