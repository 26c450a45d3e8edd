"""Opens the files, other than notes, that the index knows."""

from pathlib import Path
from typing import BinaryIO

from sqlalchemy.orm import Session

from armillary.domain.vault.lookup import find_attachment
from armillary.domain.vault.roots import roots_of
from armillary.infra.errors import NotFoundError


def open_attachment(db: Session, vault: Path, path: str) -> BinaryIO:
    """The caller closes it."""
    row = find_attachment(db, path)
    if row is None:
        raise NotFoundError(f"No attachment has the path {path!r}.")
    try:
        return roots_of(vault).open(row.disk_path)
    except OSError as error:
        raise NotFoundError(f"{row.path} cannot be opened: {error.strerror}.") from None
