"""The notes that may leave the server: to a model provider, an agent or a guest."""

from collections.abc import Collection

from sqlalchemy.orm import Session

from armillary.domain.search.schemas import NoteText


def public_size(db: Session) -> int:
    """The characters in all public notes, by the index. It reads no file."""
    raise NotImplementedError


def public_notes(db: Session, paths: Collection[str] | None = None) -> list[NoteText]:
    """All public notes, or those among `paths`, in order of path. Each is read and judged fresh from the disk."""
    raise NotImplementedError
