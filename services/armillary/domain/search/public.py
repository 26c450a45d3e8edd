"""The notes that may leave the server: to a model provider, an agent or a guest.

The index may be behind the disk, so the file itself has the last word.
"""

from collections.abc import Collection

from sqlalchemy import ARRAY, BigInteger, Text, any_, func, literal, select
from sqlalchemy.orm import Session

from armillary.domain.search.models import SearchNote
from armillary.domain.search.privacy import is_private
from armillary.domain.search.query import storable
from armillary.domain.search.schemas import NoteText
from armillary.domain.vault.decoding import decode, digest_of, read_bytes
from armillary.domain.vault.models import NoteRow
from armillary.infra.settings import get_settings


def public_size(db: Session) -> int:
    """The characters in all public notes, by the index. It reads no file.

    A note that search has not reached yet counts as public, by the bytes that the graph saw, so that a large
    vault does not look small during its first fill.
    """
    seen = func.coalesce(func.nullif(func.split_part(NoteRow.stamp, ":", 1), ""), "4096").cast(BigInteger)
    total = select(func.sum(func.coalesce(SearchNote.characters, seen))).select_from(NoteRow)
    total = total.outerjoin(SearchNote, SearchNote.path == NoteRow.path)
    return int(db.scalar(total.where(~NoteRow.excluded, SearchNote.private.is_not(True))) or 0)


def public_notes(db: Session, paths: Collection[str] | None = None) -> list[NoteText]:
    """All public notes, or those among `paths`, in order of path. Each is read and judged fresh from the disk."""
    notes = select(NoteRow.id, NoteRow.path, NoteRow.title, NoteRow.disk_path).where(~NoteRow.excluded)
    if paths is not None:
        notes = notes.where(NoteRow.path == any_(literal(list(map(storable, paths)), ARRAY(Text))))
    return [
        NoteText(id_, path, title, text)
        for id_, path, title, disk_path in db.execute(notes.order_by(NoteRow.path))
        if (text := public_text(path, disk_path)) is not None
    ]


def public_text(path: str, disk_path: bytes, digest: str | None = None) -> str | None:
    """None if the file is private, cannot be read, or is no longer the one that had `digest`."""
    settings = get_settings()
    try:
        data = read_bytes(settings.vault, disk_path)
    except OSError:
        return None
    if digest is not None and digest != digest_of(data):
        return None
    text = decode(data).text
    return None if is_private(path, text, settings.private_folders) else text
