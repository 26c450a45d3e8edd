"""The passages that best answer a question."""

from sqlalchemy.orm import Session

from armillary.domain.search.schemas import Filters, Retrieved


def retrieve(
    db: Session, query: str, *, public_only: bool, limit: int = 20, filters: Filters | None = None
) -> Retrieved:
    """Ranks chunks, of which several may be from one note. Any text is a valid query.

    With `public_only`, no passage is from a note that is private, in the index or on the disk.
    """
    raise NotImplementedError
