"""Steps for upkeep, each of which can be undone. They check no authority and count towards no quota."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from armillary.domain.memory.admission import admitted_text
from armillary.domain.memory.deciding import deciding, find_fact
from armillary.domain.memory.deriving import among, entry_of
from armillary.domain.memory.editing import revise
from armillary.domain.memory.entries import Entry
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.terms import Authority, State
from armillary.domain.memory.topics import ARCHIVE
from armillary.domain.memory.wording import seal
from armillary.infra.errors import ConflictError


def _facts(db: Session, ids: list[str], state: State) -> list[FactRow]:
    found = select(FactRow).where(FactRow.id == among(ids), FactRow.state == state)
    return list(db.scalars(found.order_by(FactRow.revision).options(undefer(FactRow.line))))


def _move(db: Session, facts: list[FactRow], folder: str) -> list[str]:
    homes = {fact.id: f"{folder}{fact.topic}.md" for fact in facts}
    revise(db, [(fact, entry_of(fact)) for fact in facts], moved=homes)
    return list(homes)


def archive(db: Session, ids: Iterable[str]) -> list[str]:
    """Moves those that are current and neither a person's, pinned nor promoted. Returns their ids."""
    wanted = list(ids)

    def decide() -> list[str]:
        facts = _facts(db, wanted, State.CURRENT)
        return _move(db, [f for f in facts if not (f.authority == Authority.HUMAN or f.pinned or f.promoted)], ARCHIVE)

    return deciding(db, decide)


def unarchive(db: Session, ids: Iterable[str]) -> list[str]:
    """Moves those that are archived back to their topics. Returns their ids."""
    wanted = list(ids)
    return deciding(db, lambda: _move(db, _facts(db, wanted, State.ARCHIVED), ""))


def _essence(entry: Entry) -> Entry:
    return replace(entry, changed=None, marker="", body=None)


def exchange(db: Session, changes: Mapping[str, tuple[Entry, Entry]], added: Iterable[tuple[str, Entry]] = ()) -> None:
    """Gives each fact the second entry if all still have the first, and adds entries to files. Else a 409.

    To undo it, call it with each pair the other way round.
    """
    new = list(added)

    def decide() -> None:
        todo = []
        for fact_id, (before, after) in changes.items():
            fact = find_fact(db, fact_id)
            if fact.state == State.REMOVED or _essence(entry_of(fact)) not in (_essence(before), _essence(after)):
                raise ConflictError(f"The fact {fact_id} has changed since. Look at it again.")
            todo.append((fact, after))
        # A second try may follow one that had reached some of the files.
        revise(db, todo, [(path, entry) for path, entry in new if db.get(FactRow, entry.id) is None])

    deciding(db, decide)


def reworded(entry: Entry, text: str) -> Entry:
    """For `exchange`: the same fact in other words, with its writer, rank and scope."""
    plain = admitted_text(text)
    return replace(entry, text=plain, seal=seal(plain), body=None)
