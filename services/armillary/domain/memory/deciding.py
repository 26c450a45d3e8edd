"""Every write begins here: under the lock, with the tables made equal to the files."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import structlog
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from armillary.domain.memory.deriving import among
from armillary.domain.memory.editing import FileEdit, OvertakenError, edit_file, unwritable
from armillary.domain.memory.lines import read_line, write_line
from armillary.domain.memory.models import FactRow, LineRow, UnseenRow
from armillary.domain.memory.syncing import AWAY, sync
from armillary.domain.memory.terms import Authority
from armillary.domain.memory.witness import OWN_FOLDER
from armillary.domain.memory.wording import tidy
from armillary.infra.errors import ArmillaryError, ConflictError, NotFoundError, UnavailableError
from armillary.infra.settings import get_settings

log = structlog.get_logger()
T = TypeVar("T")
MAX_DECISIONS = 20


def find_fact(db: Session, fact_id: str) -> FactRow:
    if fact := db.scalar(select(FactRow).where(FactRow.id == tidy(fact_id))):
        return fact
    raise NotFoundError(f"There is no fact {tidy(fact_id)[:80]}. Look it up again.")


def _repair(db: Session, path: str, lost: dict[str, str]) -> FileEdit:
    """Where the person changed a line that we had changed too, theirs stands, and ours only challenges it."""
    edit, theirs = FileEdit(), {}
    stored = select(LineRow.line_id, LineRow.path, LineRow.line).where(LineRow.line_id == among(lost))
    found = {row.line_id: row for row in db.execute(stored.order_by(LineRow.path == path))}
    for line_id, row in found.items():
        ours, now = read_line(lost[line_id]), read_line(row.line)
        if ours and now and ours.text == now.text and not now.ended:
            if row.path == path and row.line != lost[line_id]:
                edit.rewritten[row.line] = lost[line_id]
        elif ours and ours.successor:
            theirs[ours.successor] = line_id
    for line_id, line in lost.items():
        if line_id not in found and (entry := read_line(line)):
            disputes = line_id in theirs and entry.authority is not Authority.HUMAN
            edit.added.append(write_line(replace(entry, disputed=True, target=theirs[line_id])) if disputes else line)
    return edit


def _write_again(db: Session) -> None:
    """Puts back what an editor's old buffer was saved over."""
    lost: dict[str, dict[str, str]] = defaultdict(dict)
    due = select(UnseenRow.path, UnseenRow.line_id, UnseenRow.line).where(UnseenRow.overwritten)
    in_order = due.outerjoin(FactRow, FactRow.id == UnseenRow.line_id).order_by(FactRow.created_at, FactRow.revision)
    for path, line_id, line in db.execute(in_order):
        lost[path][line_id] = line
    for path, lines in lost.items():
        try:
            if (edit := _repair(db, path, lines)) != FileEdit():
                edit_file(db, path, edit)
        except (ArmillaryError, OvertakenError) as error:
            log.warning("overwritten facts were not put back yet", path=path, reason=str(error))
            continue
        done = UnseenRow.overwritten & (UnseenRow.path == path) & (UnseenRow.line_id == among(lines))
        db.connection().execute(delete(UnseenRow).where(done))


def _open(db: Session) -> None:
    if (found := sync(db)) is None:
        raise UnavailableError(AWAY)
    if not found.marked:
        root = get_settings().memory_folder
        try:
            root.mkdir(exist_ok=True)
            (root / OWN_FOLDER).mkdir(exist_ok=True)
        except OSError as error:
            raise unwritable("A file", error) from error
        sync(db)
    _write_again(db)


def deciding(db: Session, decide: Callable[[], T]) -> T:
    """Calls `decide`, which reads the tables and calls `revise`, and again if a person edits those lines first."""
    for _ in range(MAX_DECISIONS):
        _open(db)
        with suppress(OvertakenError):
            return decide()
    raise ConflictError("Those facts are being edited in their file right now. Try again.")
