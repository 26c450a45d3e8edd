"""Who refers to a note, a ghost or an application."""

from sqlalchemy import func, select, union
from sqlalchemy.orm import Session

from armillary.domain.vault.lookup import find_node, find_note, mentions_of
from armillary.domain.vault.models import EdgeRow, LinkRow, NoteRow
from armillary.domain.vault.schemas import Mention, Mentions
from armillary.infra.errors import NotFoundError


def read_mentions(db: Session, id_or_path: str, limit: int, offset: int) -> Mentions:
    """A page of notes, in order of path."""
    node = find_note(db, id_or_path) or find_node(db, id_or_path)
    if node is None:
        raise NotFoundError(f"Nothing on the graph has the id or path {id_or_path!r}.")
    if node.path is None and node.type == "application":
        return _neighbours(db, node.id, limit, offset)
    return mentions_of(db, node.id, limit, offset)


def _neighbours(db: Session, node_id: str, limit: int, offset: int) -> Mentions:
    """A tag makes an edge but no link, so only the notes that also link to the name have excerpts."""
    ends = union(
        select(EdgeRow.source).where(EdgeRow.target == node_id),
        select(EdgeRow.target).where(EdgeRow.source == node_id),
    )
    notes = select(NoteRow.id, NoteRow.path, NoteRow.title).where(NoteRow.id.in_(ends))
    total = db.scalars(select(func.count()).select_from(notes.subquery())).one()
    page = db.execute(notes.order_by(NoteRow.path).limit(limit).offset(offset)).all()
    links = select(LinkRow).where(LinkRow.node == node_id, LinkRow.source.in_([row.path for row in page]))
    excerpts = {link.source: link.excerpts for link in db.scalars(links)}
    mentions = [Mention(id=id_, path=path, title=title, excerpts=excerpts.get(path, [])) for id_, path, title in page]
    return Mentions(mentions=mentions, total=total)
