"""The `documents` folder. Its files are the only record."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.documents.formats.converted import Converted
from armillary.domain.documents.note import Stamp, one_line, read_stamp, stem_for, write_note
from armillary.domain.documents.schemas import DocumentPage, Imported, ImportedDocument
from armillary.domain.memory import saving
from armillary.domain.search.privacy import is_private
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
NAMESAKE = "An earlier file had the same name, and its note is as it was."
TRIES = 5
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


def store_document(
    db: Session, converted: Converted, name: str, source: str | None, *, beside: bool = False
) -> Imported:
    """Adds a note, or refreshes the one from this source. With `beside`, an edited one gets a fresh neighbour.

    With no source it refreshes nothing, since two files may have one name.
    """
    source = one_line(source or "")
    if len(source) > MAX_SOURCE:
        raise InvalidInputError(f"Cannot import {name}: its source is longer than {MAX_SOURCE:,} characters.")
    with _writing(db):
        _folder().mkdir(parents=True, exist_ok=True)
        for _ in range(TRIES):
            with suppress(saving.MovedError):
                return _refresh(converted, name, source, beside) if source else _add(converted, name)
            time.sleep(0.05)
    raise UnavailableError(f"Another program keeps the note of {name} open or keeps saving it. Try again.")


class _Note(NamedTuple):
    name: str
    content: saving.Content
    stamp: Stamp
    private: bool


def _notes(names: Iterable[str]) -> list[_Note]:
    notes = []
    for name in names:
        if (content := saving.read(_folder(), name)) is None:
            raise saving.MovedError
        text = decode(content.data).text
        private = is_private(f"{DOCUMENTS}/{name}", text, get_settings().private_folders)
        notes.append(_Note(name, content, read_stamp(text), private))
    return notes


def _holding(notes: list[_Note], converted: Converted, name: str) -> list[_Note]:
    """Those that were imported with this very text, the unedited first."""

    def holds(stamp: Stamp) -> bool:
        forms = (converted, replace(converted, private=True))
        texts = (write_note(form, name, stamp.source or "", datetime.now(UTC)) for form in forms)
        return any(read_stamp(text).seal == stamp.seal for text in texts)

    return sorted((note for note in notes if holds(note.stamp)), key=lambda note: note.stamp.edited)


def _write(converted: Converted, name: str, source: str, kin: list[_Note], old: _Note | None = None) -> Imported:
    """Raises `MovedError` if `old` is saved meanwhile. A new version of a private note is private too."""
    private = converted.private or any(note.private for note in kin)
    text = write_note(replace(converted, private=private), name, source, datetime.now(UTC))
    path = old.name if old else _free_name(stem_for(name))
    with (
        saving.folder_of(_folder(), path) as (folder, file),
        saving.draft(folder, text.encode(), old.content.status if old else None) as drafted,
    ):
        saving.install(folder, drafted, file, old.content.data if old else None)
    document = _described(path, read_stamp(text))
    return Imported(outcome="refreshed" if old else "added", document=document, notice=converted.notice)


def _refresh(converted: Converted, name: str, source: str, beside: bool) -> Imported:
    earlier = _notes(known for known, head in _heads() if head.source == source)
    unedited = [note for note in earlier if not note.stamp.edited]
    if same := _holding(unedited if unedited or beside else earlier, converted, name):
        return Imported(outcome="unchanged", document=_described(same[0].name, same[0].stamp), notice=converted.notice)
    if earlier and not (unedited or beside):
        return Imported(outcome="kept", document=_described(earlier[0].name, earlier[0].stamp), notice=KEPT)
    return _write(converted, name, source, earlier, unedited[0] if unedited else None)


def _add(converted: Converted, name: str) -> Imported:
    """Its source is its name, numbered if that is taken, so that each can be refreshed on its own."""
    alike = re.compile(rf"{re.escape(name)}(?: \(\d+\))?")
    namesakes = _notes(known for known, head in _heads() if alike.fullmatch(head.source or ""))
    if same := _holding(namesakes, converted, name):
        return Imported(outcome="unchanged", document=_described(same[0].name, same[0].stamp), notice=converted.notice)
    taken = {note.stamp.source for note in namesakes}
    source = next(each for n in count(1) if (each := name if n == 1 else f"{name} ({n})") not in taken)
    imported = _write(converted, name, source, namesakes)
    if namesakes:
        imported.notice = " ".join(filter(None, (imported.notice, NAMESAKE)))
    return imported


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
