"""What only a person may do: pin, promote, settle a challenge, and bring a fact back."""

from dataclasses import replace

from sqlalchemy.orm import Session

from armillary.domain.memory.actors import MAX_PROJECT, PERSON, label
from armillary.domain.memory.deciding import deciding, find_fact
from armillary.domain.memory.deriving import entry_of
from armillary.domain.memory.editing import revise
from armillary.domain.memory.guarding import latest
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.schemas import Adjustment, Fact
from armillary.domain.memory.terms import Authority, State
from armillary.domain.memory.topics import is_archived
from armillary.domain.memory.writing import ended, expect
from armillary.infra.errors import ConflictError


def adjust(db: Session, fact_id: str, wanted: Adjustment) -> Fact:
    def decide() -> Fact:
        fact = find_fact(db, fact_id)
        expect(fact, None, State.CURRENT)
        if fact.authority == Authority.PULLED and wanted.promoted:
            raise ConflictError("Pulled text is never injected. Check it and save it as your own instead.")
        old, given = entry_of(fact), wanted.model_fields_set
        new = replace(
            old,
            pinned=old.pinned if wanted.pinned is None else wanted.pinned,
            promoted=old.promoted if wanted.promoted is None else wanted.promoted,
            expires=wanted.expires_at if "expires_at" in given else old.expires,
            project=label(wanted.project, MAX_PROJECT) if "project" in given else old.project,
        )
        if new != old:
            revise(db, [(fact, new)])
        return Fact.of(fact)

    return deciding(db, decide)


def challenged(db: Session, challenge: FactRow) -> FactRow | None:
    """Its target, or whatever has taken the target's place since."""
    target = db.get(FactRow, challenge.target_id) if challenge.target_id else None
    return latest(db, target) if target else None


def settle(db: Session, fact_id: str, *, concede: bool) -> Fact:
    """A challenge that is conceded becomes the person's own word, with the scope and the pin of what it replaces."""

    def decide() -> Fact:
        challenge, hand = find_fact(db, fact_id), PERSON.hand()
        expect(challenge, None, State.CHALLENGE)
        if not concede:
            revise(db, [ended(challenge, State.DISMISSED, hand)])
            return Fact.of(challenge)
        old, target = entry_of(challenge), challenged(db, challenge)
        new = replace(old, disputed=False, writer=replace(old.writer, by=Authority.HUMAN))
        if target and target.state == State.CURRENT:
            # With the challenger's expiry, conceding would soon leave neither fact.
            new = replace(new, project=target.project, pinned=target.pinned, promoted=target.promoted, expires=None)
            revise(db, [(challenge, new), ended(target, State.REPLACED, hand, challenge.id)])
        else:
            revise(db, [(challenge, new)])
        return Fact.of(challenge)

    return deciding(db, decide)


def restore(db: Session, fact_id: str) -> Fact:
    """Makes it current again, or a dismissed challenge open. Taking one out of quarantine makes it the person's."""

    def decide() -> Fact:
        fact = find_fact(db, fact_id)
        if fact.state not in (State.CURRENT, State.CHALLENGE):
            old = entry_of(fact)
            writer = replace(old.writer, by=Authority.HUMAN) if old.held else old.writer
            new = replace(old, writer=writer, end=None, ender=None, successor=None, held=False, back=False)
            revise(db, [(fact, new)], moved={fact.id: f"{fact.topic}.md"} if is_archived(fact.path) else None)
        return Fact.of(fact)

    return deciding(db, decide)
