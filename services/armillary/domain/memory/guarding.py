"""Finds what a person has said or unsaid, that a write from below must not undo."""

from collections.abc import Iterator

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from armillary.domain.memory.conflicts import contradicts, subject_words
from armillary.domain.memory.models import FactRow, WordingRow
from armillary.domain.memory.terms import Authority, State
from armillary.domain.memory.visibility import current, in_reach
from armillary.domain.memory.wording import gist, seal

MAX_RIVALS = 100
_WITHDRAWN = (State.REPLACED, State.FORGOTTEN, State.DISMISSED, State.MERGED)


def lineage(db: Session, fact: FactRow) -> Iterator[FactRow]:
    """The fact, and then each that took its place."""
    seen: set[str] = set()
    link: FactRow | None = fact
    while link and link.id not in seen:
        yield link
        seen.add(link.id)
        link = db.get(FactRow, link.successor_id) if link.successor_id else None


def latest(db: Session, fact: FactRow) -> FactRow:
    return list(lineage(db, fact))[-1]


def _reaches(fact: FactRow, project: str | None) -> bool:
    return not project or fact.promoted or fact.project in (None, project)


def edited_away(db: Session, text: str, project: str | None, *, exactly: bool = False) -> str | None:
    """The id of the fact that said this, or of the one that stands in its place, until a person edited the file."""
    same = WordingRow.seal == seal(text) if exactly else WordingRow.gist == gist(text)
    for wording in db.scalars(select(WordingRow).where(WordingRow.gist == gist(text), same)):
        if (fact := db.get(FactRow, wording.fact_id)) is None:
            return wording.fact_id
        has_returned = fact.state != State.REMOVED and seal(fact.text) == wording.seal
        if _reaches(fact, project) and not has_returned:
            return latest(db, fact).id
    return None


def withdrawn(db: Session, text: str, project: str | None) -> str | None:
    """The id of the fact to challenge, if this is an earlier text of a person's fact or one that they forgot."""
    earlier = select(FactRow).where(FactRow.gist == gist(text), FactRow.state.in_(_WITHDRAWN), in_reach(project))
    for fact in db.scalars(earlier.order_by(FactRow.revision.desc())).all():
        chain = list(lineage(db, fact))
        if fact.state == State.DISMISSED:
            return fact.target_id or fact.id
        by_hand = any(link.ended_by == Authority.HUMAN and link.state != State.MERGED for link in chain)
        if by_hand or (chain[-1].authority == Authority.HUMAN and any(f.state == State.REPLACED for f in chain)):
            return chain[-1].id
    return edited_away(db, text, project)


def contradicted(db: Session, text: str, project: str | None) -> str | None:
    """The id of a fact that a person wrote, pinned or promoted, and that this plainly contradicts."""
    if not (words := subject_words(text)):
        return None
    shared = sum(case((FactRow.words.contains([word]), 1), else_=0) for word in words[:40])
    rivals = select(FactRow.id, FactRow.text).where(FactRow.words.overlap(words), current(), in_reach(project))
    closest = rivals.order_by((func.cardinality(FactRow.words) - 3 * shared), FactRow.revision.desc()).limit(MAX_RIVALS)
    return next((row.id for row in db.execute(closest) if contradicts(row.text, text)), None)
