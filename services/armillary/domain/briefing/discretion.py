"""A session may have worked on a copy of the vault, and the name of a private note is private too."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.files.models import FileUseRow
from armillary.domain.search.privacy import in_private_folder
from armillary.domain.search.public import public_file
from armillary.domain.vault.models import NoteRow
from armillary.domain.vault.resolver import is_note
from armillary.infra.settings import get_settings


def private_paths(db: Session, place: str, paths: Collection[str]) -> set[str]:
    """Those of a place's files whose full path ends in that of a private note, or that lie in a private folder."""
    hidden = {path for path in paths if in_private_folder(path, get_settings().private_folders)}
    if not (notes := [path for path in paths if is_note(path)]):
        return hidden
    use, by_ending = FileUseRow, defaultdict[str, set[str]](set)
    used = select(use.place_path, use.path).where(use.place == place, use.place_path.in_(notes)).distinct()
    for inside, full in db.execute(used):
        parts = unicodedata.normalize("NFC", full).split("/")
        for start in range(len(parts)):
            by_ending["/".join(parts[start:])].add(inside or "")
    for path, disk_path in db.execute(select(NoteRow.path, NoteRow.disk_path).where(NoteRow.path.in_(by_ending))):
        if public_file(path, disk_path) is None:
            hidden |= by_ending[path]
    return hidden
