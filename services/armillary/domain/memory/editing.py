"""The one way in which facts reach their files. It checks no authority: its callers do."""

import random
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.memory import saving, witness
from armillary.domain.memory.bullets import Sheet
from armillary.domain.memory.deriving import among
from armillary.domain.memory.entries import Entry
from armillary.domain.memory.lines import read_line, write_line
from armillary.domain.memory.models import FactRow, FileRow, LineRow, UnseenRow
from armillary.domain.memory.syncing import PRIVATE, Pass, hides, sheet_of
from armillary.domain.memory.terms import State
from armillary.domain.memory.topics import is_archived
from armillary.domain.vault.decoding import digest_of
from armillary.infra.clock import now_ms
from armillary.infra.errors import ConflictError, UnavailableError
from armillary.infra.settings import get_settings

TRIES_BEFORE_APPENDING = 4
LONGEST_SECONDS = 5


class OvertakenError(Exception):
    """A line that was to change has been edited meanwhile, so the decision must be made again."""


@dataclass
class FileEdit:
    rewritten: dict[str, str | None] = field(default_factory=dict)
    added: list[str] = field(default_factory=list)


def unwritable(path: str, error: OSError) -> UnavailableError:
    return UnavailableError(
        f"{path} in the memory folder cannot be written: {error.strerror}. "
        "Check that ARMILLARY_MEMORY_DIR exists, has room, and may be written by the server's user."
    )


def _edited(path: str, sheet: Sheet, edit: FileEdit) -> bytes:
    before = {bullet.source for bullet in sheet.bullets}
    if edit.rewritten.keys() - before:
        raise OvertakenError
    if hides(path, sheet):
        raise ConflictError(f"{path} cannot take facts. {PRIVATE} Choose another topic.")
    if not sheet.intact:
        raise ConflictError(f"{path} ends in the middle of a character. Open it, and save it as UTF-8.")
    data = sheet.edited(edit.rewritten, edit.added)
    if len(data) > saving.MAX_BYTES:
        raise ConflictError(f"{path} is full, at {saving.MAX_BYTES >> 20} MiB. Choose another topic.")
    after = sheet_of(data).bullets
    dropped = sum(edit.rewritten.get(bullet.source, "") is None for bullet in sheet.bullets)
    others = before - edit.rewritten.keys()
    miscounted = len(after) != len(sheet.bullets) - dropped + len(edit.added)
    if miscounted or others - {bullet.source for bullet in after} or hides(path, sheet_of(data)):
        raise ConflictError(f"This change would alter how the rest of {path} reads. Make it in an editor.")
    return data


def _install(root: Path, path: str, old: saving.Content | None, data: bytes, *, in_place: bool) -> tuple[bool, bool]:
    """Whether the version before went unread, and whether the new one has a witness."""
    with saving.folder_of(root, path, create=True) as (folder, name):
        if in_place and old and data.startswith(old.data):
            saving.append(folder, name, old.data, data[len(old.data) :])
            unread = witness.sight(root, path) is witness.Sight.UNREAD
            return unread, witness.prepare(folder, name) and witness.keep(root, path, folder, name)
        with saving.draft(folder, data, old.status if old else None) as drafted:
            witnessed = witness.prepare(folder, drafted) and witness.keep(root, path, folder, drafted)
            saving.install(folder, drafted, name, old.data if old else None)
    return witness.sight(root, path) is witness.Sight.UNREAD, witnessed


def _note_unseen(db: Session, root: Path, path: str, lines: dict[str, str], *, unread: bool, witnessed: bool) -> None:
    if not (unread and witnessed):
        db.connection().execute(delete(UnseenRow).where(UnseenRow.path == path, ~UnseenRow.overwritten))
    if not witnessed:
        witness.release(root, path)
        return
    witness.adopt(root, path)
    if rows := [{"path": path, "line_id": key, "line": line, "overwritten": False} for key, line in lines.items()]:
        new = insert(UnseenRow)
        fields = {"line": new.excluded.line, "overwritten": False}
        db.connection().execute(new.on_conflict_do_update(index_elements=["path", "line_id"], set_=fields), rows)


def _try(db: Session, root: Path, path: str, edit: FileEdit, *, in_place: bool) -> None:
    old = saving.read(root, path)
    if old and digest_of(old.data) != db.scalar(select(FileRow.digest).where(FileRow.path == path)):
        theirs = Pass(db, root)
        theirs.take_foreign(path, old)
        theirs.finish()
    data = _edited(path, sheet_of(old.data if old else b""), edit)
    unread, witnessed = _install(root, path, old, data, in_place=in_place)
    ours = Pass(db, root)
    _note_unseen(db, root, path, ours.take(path, data, "", now_ms()), unread=unread, witnessed=witnessed)
    if None in edit.rewritten.values():
        moved = UnseenRow.line == among(edit.rewritten)
        db.connection().execute(delete(UnseenRow).where(UnseenRow.path == path, moved))
    ours.saved.clear()
    ours.finish()


def edit_file(db: Session, path: str, edit: FileEdit) -> None:
    """One atomic and durable step, after which the tables match the file."""
    root, deadline, tries = get_settings().memory_folder, time.monotonic() + LONGEST_SECONDS, 0
    while time.monotonic() < deadline or tries <= TRIES_BEFORE_APPENDING:
        try:
            with suppress(saving.MovedError, BlockingIOError):
                _try(db, root, path, edit, in_place=tries >= TRIES_BEFORE_APPENDING)
                return
        except OSError as error:
            raise unwritable(path, error) from error
        tries += 1
        time.sleep(random.uniform(0.001, 0.01))
    raise UnavailableError(f"Another program keeps {path} open or keeps saving it, so it was not changed. Try again.")


def revise(
    db: Session,
    changed: Iterable[tuple[FactRow, Entry]] = (),
    added: Iterable[tuple[str, Entry]] = (),
    moved: Mapping[str, str] | None = None,
) -> None:
    """Gives facts new entries, in every copy of their lines, and adds entries to files. Call it within `deciding`.

    `moved` has the new path of any changed fact, by its id. Files that gain lines are written first, so that a
    crash between two files leaves a fact twice and not lost.
    """
    edits: dict[str, FileEdit] = defaultdict(FileEdit)
    changes, now, homes = list(changed), now_ms() // 1000 * 1000, moved or {}
    copies = defaultdict(list)
    stored = select(LineRow.line_id, LineRow.path, LineRow.line)
    for row in db.execute(stored.where(LineRow.line_id == among(f.line_id for f, _ in changes))) if changes else ():
        copies[row.line_id].append(row)
    for fact, entry in changes:
        new = replace(entry, changed=now, body=entry.body if entry.text == fact.text else None)
        home = homes.get(fact.id, fact.path if fact.state == State.REMOVED else None)
        for copy in copies[fact.line_id]:
            if (old := read_line(copy.line)) and old.text == fact.text:
                stays = home in (None, copy.path)
                edits[copy.path].rewritten[copy.line] = write_line(replace(new, marker=old.marker)) if stays else None
        if home and not any(edits[home].rewritten.get(copy.line) for copy in copies[fact.line_id]):
            edits[home].added.append(write_line(replace(new, marker="- ", body=None)))
    for path, entry in added:
        edits[path].added.append(write_line(entry))
    for path, edit in sorted(edits.items(), key=lambda pair: (not pair[1].added, not is_archived(pair[0]))):
        edit_file(db, path, edit)
