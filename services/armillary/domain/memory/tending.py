"""Moves facts to the archive and back, for upkeep."""

from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from armillary.domain.memory.deciding import deciding
from armillary.domain.memory.deriving import among, entry_of
from armillary.domain.memory.editing import revise
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.terms import Authority, State
from armillary.domain.memory.topics import ARCHIVE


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
