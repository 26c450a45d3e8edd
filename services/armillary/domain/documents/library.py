"""The `documents` folder. Its files are the only record."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.documents.formats.converted import Converted
from armillary.domain.documents.note import Stamp, one_line, read_stamp, stem_for, write_note
from armillary.domain.documents.schemas import DocumentPage, Imported, ImportedDocument
from armillary.domain.vault.decoding import decode, fold, nfc, open_file, read_bytes, shown_path
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.parsing import stem_of
from armillary.domain.vault.places import DOCUMENTS
from armillary.domain.vault.resolver import is_note
from armillary.domain.vault.scanning import Listing, Scanner
from armillary.infra.db import Lock
from armillary.infra.errors import InvalidInputError, NotFoundError, UnavailableError
from armillary.infra.settings import get_settings

MAX_SOURCE = 2_000
HEAD_BYTES = 16_384
KEPT = "You have edited this note, so it was left as it is. The new version can be imported beside it."
_UNREAD = Stamp(None, None, None, None, None, edited=True)


def _folder() -> Path:
    return get_settings().memory_folder / DOCUMENTS.rpartition("/")[2]


def _names() -> list[str]:
    found = Listing()
    if not _folder().is_symlink():
        Scanner(_folder(), Flavour(), ()).scan(found)
    return sorted(name for name in found.files if is_note(name) and name[0] != ".")


def _stamp(name: str) -> Stamp:
    try:
        return read_stamp(decode(read_bytes(_folder(), name)).text)
    except OSError:
        return _UNREAD


def _heads() -> Iterator[tuple[str, Stamp]]:
    """From each file's beginning alone, which cannot tell whether it is edited."""
    for name in _names():
        try:
            with open_file(_folder(), name) as file:
                yield name, read_stamp(decode(file.read(HEAD_BYTES)).text)
        except OSError:
            yield name, _UNREAD


def _described(name: str, stamp: Stamp) -> ImportedDocument:
    path = f"{DOCUMENTS}/{shown_path(name)}"
    return ImportedDocument(
        path=path,
        title=stamp.title or stem_of(path),
        source=stamp.source,
        format=stamp.format,
        imported_at=stamp.imported_at,
        edited=stamp.edited,
    )


def list_documents(limit: int, offset: int) -> DocumentPage:
    """The latest import first."""
    names = [name for name, _ in sorted(_heads(), key=lambda head: -(head[1].imported_at or 0))]
    page = [_described(name, _stamp(name)) for name in names[offset : offset + limit]]
    return DocumentPage(documents=page, total=len(names))


@contextmanager
def _writing(db: Session) -> Iterator[None]:
    db.execute(select(func.pg_advisory_xact_lock(Lock.DOCUMENTS.value)))
    if _folder().is_symlink():
        raise UnavailableError(f"{_folder()} is a symbolic link, which the index does not follow. Make it a folder.")
    try:
        yield
    except OSError as error:
        raise UnavailableError(f"Cannot write in {_folder()}: {error.strerror}. Nothing was changed.") from None


def store_document(db: Session, converted: Converted, name: str, source: str, *, beside: bool = False) -> Imported:
    """Adds a note, or refreshes the one from this source. With `beside`, an edited one gets a fresh neighbour."""
    source = one_line(source) or name
    if len(source) > MAX_SOURCE:
        raise InvalidInputError(f"Cannot import {name}: its source is longer than {MAX_SOURCE:,} characters.")
    text = write_note(converted, name, source, datetime.now(UTC))
    new, notice = read_stamp(text), converted.notice
    with _writing(db), _draft(text) as draft:
        # Only now, with the slow part done, so that an edit has the least time to slip in before the rename.
        earlier = [(known, _stamp(known)) for known in [known for known, head in _heads() if head.source == source]]
        known, stamp = min(earlier, key=lambda each: (each[1].edited, each[1].seal != new.seal), default=("", _UNREAD))
        if known and stamp.seal == new.seal and not (beside and stamp.edited):
            return Imported(outcome="unchanged", document=_described(known, stamp), notice=notice)
        if known and not stamp.edited:
            draft.chmod(stat.S_IMODE((_folder() / known).stat().st_mode))
            draft.replace(_folder() / known)
            return Imported(outcome="refreshed", document=_described(known, new), notice=notice)
        if known and not beside:
            return Imported(outcome="kept", document=_described(known, stamp), notice=KEPT)
        draft.replace(_folder() / (free := _free_name(stem_for(name))))
        return Imported(outcome="added", document=_described(free, new), notice=notice)


@contextmanager
def _draft(text: str) -> Iterator[Path]:
    """Hidden from the index, and on the disk before it takes a note's place."""
    _folder().mkdir(parents=True, exist_ok=True)
    draft = _folder() / ".import.tmp"
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _free_name(stem: str) -> str:
    taken = {fold(shown_path(entry.name)) for entry in _folder().iterdir()}
    names = (f"{stem}.md" if number == 1 else f"{stem} {number}.md" for number in count(1))
    return next(name for name in names if fold(name) not in taken)


def remove_document(db: Session, path: str) -> None:
    with _writing(db):
        name = next((name for name in _names() if f"{DOCUMENTS}/{shown_path(name)}" == nfc(path)), None)
        if name is None:
            raise NotFoundError(f"No document has the path {path!r}.")
        (_folder() / name).unlink(missing_ok=True)
