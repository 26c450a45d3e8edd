"""Keeps the tables equal to the topic files. The indexer does this on a hint, and every writer before it decides."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from sqlalchemy import delete, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.memory import journal, saving, witness
from armillary.domain.memory.bullets import Sheet
from armillary.domain.memory.deriving import among, announce, derive
from armillary.domain.memory.folder import Survey, survey, trusted
from armillary.domain.memory.lines import read_line
from armillary.domain.memory.models import FactRow, FileRow, LineRow, UnseenRow, WordingRow
from armillary.domain.memory.terms import State
from armillary.domain.memory.topics import is_conflict_copy
from armillary.domain.memory.trailer import NewerFormatError
from armillary.domain.memory.wording import text_hash
from armillary.domain.search.privacy import is_private
from armillary.domain.vault.decoding import digest_of
from armillary.domain.vault.places import MEMORY
from armillary.domain.vault.scanning import stamp_of
from armillary.infra.db import Lock
from armillary.infra.settings import get_settings

FOLDER = ""
AWAY = (
    "The memory folder is missing, or has lost all its files. Mount it again, or accept that with `armillary reindex`."
)
PRIVATE = "It is private, so its bullets are not facts and none is added to it."
_NEWER = (
    "A later version of Armillary wrote some of its lines. They are left alone, and are not facts until you upgrade."
)
_CONFLICT = "It is a sync tool's conflict copy. Move what you want from it, and delete it."
_HEAD = 16_384

sheet_of = lru_cache(maxsize=2)(Sheet.of)
"""A writer reads next what it wrote last."""


def lock(db: Session) -> None:
    """One writer or indexer at a time, in whichever process, until the transaction ends."""
    db.execute(select(func.pg_advisory_xact_lock(Lock.MEMORY.value)))


def hides(path: str, sheet: Sheet) -> bool:
    head = sheet.text[:_HEAD].replace("\r\n", "\n")
    return is_private(f"{MEMORY}/{path}", head, get_settings().private_folders)


@dataclass
class Pass:
    """Takes in any number of files, and then derives their facts at once, so that a move is not a removal."""

    db: Session
    root: Path
    anew: bool = False
    audit: bool = False
    touched: dict[str, None] = field(default_factory=dict)
    saved: dict[str, int] = field(default_factory=dict)

    def note(self, path: str, stamp: str, digest: str, problem: str | None) -> None:
        values = {"stamp": stamp, "digest": digest, "problem": problem}
        row = insert(FileRow).values(path=path, **values)
        self.db.execute(row.on_conflict_do_update(index_elements=["path"], set_=values))

    def take(self, path: str, data: bytes, stamp: str, at: int) -> dict[str, str]:
        """Stores the bullets that differ, and returns the new ones by their ids."""
        db, sheet = self.db, sheet_of(data)
        private = hides(path, sheet)
        problem = PRIVATE if private else _CONFLICT if is_conflict_copy(path) else None
        sources = {} if private else {text_hash(bullet.source): bullet.source for bullet in sheet.bullets}
        stored = set(
            (db.scalar(select(func.string_agg(LineRow.digest, " ")).where(LineRow.path == path)) or "").split()
        )
        added = []
        for digest, source in sources.items():
            try:
                if digest not in stored and (entry := read_line(source)):
                    added.append({"path": path, "digest": digest, "line_id": entry.id, "line": source})
            except NewerFormatError:
                problem = _NEWER
        if gone := stored - sources.keys():
            lines = delete(LineRow).where(LineRow.path == path, LineRow.digest == among(gone))
            self.touched |= dict.fromkeys(db.connection().scalars(lines.returning(LineRow.line_id)))
        if added:
            db.connection().execute(insert(LineRow), added)
            self.touched |= dict.fromkeys(row["line_id"] for row in added)
        if not private:
            self.saved[path] = at
        self.note(path, stamp, digest_of(data), problem)
        return {row["line_id"]: row["line"] for row in added}

    def take_foreign(self, path: str, content: saving.Content) -> None:
        """A version that another program saved."""
        stamp, at = trusted(stamp_of(content.status)), content.status.st_mtime_ns // 10**6
        added = self.take(path, content.data, stamp, at)
        waiting = (UnseenRow.path == path) & ~UnseenRow.overwritten
        if not (unseen := self.db.execute(select(UnseenRow.line_id, UnseenRow.line).where(waiting)).all()):
            return
        sheet, sight = sheet_of(content.data), witness.sight(self.root, path)
        present = {bullet.source for bullet in sheet.bullets}
        missing = [line_id for line_id, line in unseen if line not in present]
        # An old buffer lacks all that came after it, and is saved for the sake of some other change.
        looks_stale = len(missing) == len(unseen) and bool(added.keys() - set(missing))
        stale = sight is witness.Sight.UNREAD or (sight is witness.Sight.UNCLEAR and looks_stale)
        if stale and sheet.text.strip() and path in self.saved:
            lost = update(UnseenRow).where(waiting, UnseenRow.line_id == among(missing))
            self.db.connection().execute(lost.values(overwritten=True))
        if missing or sight is not witness.Sight.UNREAD:
            self.db.connection().execute(delete(UnseenRow).where(waiting))

    def drop(self, path: str) -> None:
        connection = self.db.connection()
        lines = delete(LineRow).where(LineRow.path == path).returning(LineRow.line_id)
        self.touched |= dict.fromkeys(connection.scalars(lines))
        connection.execute(delete(FileRow).where(FileRow.path == path))
        connection.execute(delete(UnseenRow).where(UnseenRow.path == path))
        witness.release(self.root, path)

    def finish(self) -> None:
        if self.touched:
            derive(self.db, self.touched, self.saved, anew=self.anew)


def _has_dropped(found: Survey, known: dict[str, tuple[str, str, str | None]]) -> bool:
    had_facts = any(digest for path, (_, digest, _) in known.items() if path != FOLDER)
    as_before = found.identity is not None and found.identity == known.get(FOLDER, ("",))[0]
    return had_facts and not (found.stamps or found.marked or as_before)


def _files(db: Session) -> dict[str, tuple[str, str, str | None]]:
    rows = db.execute(select(FileRow.path, FileRow.stamp, FileRow.digest, FileRow.problem))
    return {row.path: (row.stamp, row.digest, row.problem) for row in rows}


def _read(work: Pass, path: str, stamp: str, was: tuple[str, str, str | None]) -> None:
    try:
        content = saving.read(work.root, path)
    except OSError as error:
        work.note(path, "", was[1], f"It cannot be read ({error.strerror}).")
        return
    if content is None:
        work.drop(path)
    elif work.anew or work.audit or was[2] or digest_of(content.data) != was[1]:
        work.take_foreign(path, content)
    elif trusted(stamp):
        work.note(path, stamp, *was[1:])


def sync(db: Session, *, anew: bool = False, audit: bool = False) -> Survey | None:
    """Takes the lock, and reads the files that have changed. None if the folder is away, and the index was kept.

    `audit` reads every file, as a start must, since settings may have changed. `anew` accepts a folder that is away,
    and leaves in the tables nothing but what the files say.
    """
    lock(db)
    work = Pass(db, get_settings().memory_folder, anew, audit)
    found, known = survey(work.root), _files(db)
    identity, _, warning = known.get(FOLDER, ("", "", None))
    if not anew and _has_dropped(found, known):
        if not warning:
            work.note(FOLDER, identity, "", AWAY)
            announce(db)
        return None
    if (identity, warning) != (found.identity or "", None):
        work.note(FOLDER, found.identity or "", "", None)
    if anew:
        unread = LineRow.path == among(found.stamps)
        work.touched |= dict.fromkeys(db.connection().scalars(delete(LineRow).where(unread).returning(LineRow.line_id)))
        work.touched |= dict.fromkeys(db.scalars(select(FactRow.line_id)))
    for path, stamp in sorted(found.stamps.items()):
        if (was := known.get(path, ("", "", None)))[0] != stamp or anew or audit:
            _read(work, path, stamp, was)
    unreadable = tuple(f"{path}/" for path in found.problems)
    for path in known.keys() - found.stamps.keys() - {FOLDER}:
        if not path.startswith(unreadable) and known[path][2] != found.problems.get(path, ""):
            work.drop(path)
    for path, problem in found.problems.items():
        if known.get(path, ("", "", None))[2] != problem:
            work.note(path, "", "", problem)
    work.finish()
    if anew:
        db.connection().execute(delete(FactRow).where(FactRow.state == State.REMOVED))
        db.connection().execute(delete(WordingRow).where(~WordingRow.fact_id.in_(select(FactRow.id))))
    if anew or audit or not identity:
        journal.load(db, work.root)
    if anew or _problems(known) != _problems(_files(db)):
        announce(db)
    return found


def _problems(files: dict[str, tuple[str, str, str | None]]) -> dict[str, str]:
    return {path: problem for path, (_, _, problem) in files.items() if problem}
