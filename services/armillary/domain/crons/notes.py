"""Tells whether the note that a job is expected to change has changed."""

import unicodedata

from sqlalchemy import Text, func, literal, select
from sqlalchemy.dialects.postgresql import aggregate_order_by
from sqlalchemy.orm import Session

from armillary.domain.vault.models import NoteRow


def note_digest(db: Session, name: str) -> str | None:
    """Of the note with that path or id, or of all in the folder if `name` ends in a slash. None if there is none."""
    name = unicodedata.normalize("NFC", name).removeprefix("[[").removesuffix("]]").removeprefix("./").lstrip("/")
    if not name or name.endswith("/"):
        digests = func.string_agg(NoteRow.digest, aggregate_order_by(literal(","), NoteRow.path))
        return db.scalar(select(func.md5(digests, type_=Text)).where(NoteRow.path.startswith(name, autoescape=True)))
    at_path = NoteRow.path.in_((name, f"{name}.md"))
    return db.scalar(select(NoteRow.digest).where(at_path | (NoteRow.id == name)).order_by(~at_path).limit(1))
