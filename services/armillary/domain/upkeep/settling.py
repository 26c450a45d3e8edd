"""Applies a verdict on a proposal, as far as the authority of whoever gives it goes."""

from dataclasses import replace

from sqlalchemy import and_, exists, or_, select, true
from sqlalchemy.orm import Session, aliased

from armillary.domain.memory import guarding
from armillary.domain.memory.actors import Actor
from armillary.domain.memory.admission import admitted_text, check_quota
from armillary.domain.memory.deciding import deciding
from armillary.domain.memory.deriving import entry_of
from armillary.domain.memory.editing import revise
from armillary.domain.memory.entries import Entry, new_id
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.quarantine import is_quarantined
from armillary.domain.memory.terms import Authority, State
from armillary.domain.memory.topics import is_conflict_copy, topic_path
from armillary.domain.memory.visibility import Condition, recallable
from armillary.domain.memory.wording import seal
from armillary.domain.memory.writing import ended, may_change
from armillary.domain.search.public import are_public
from armillary.domain.upkeep.following import make_due
from armillary.domain.upkeep.history import Record, mark_of, note_action, take_turn
from armillary.domain.upkeep.listing import facts_of
from armillary.domain.upkeep.marks import every_fact
from armillary.domain.upkeep.models import ActionRow, MemberRow, ProposalRow
from armillary.domain.upkeep.reach import GUARDED, is_everywhere, stands_for
from armillary.domain.upkeep.schemas import Ruling
from armillary.infra.errors import ConflictError, ForbiddenError, InvalidInputError, NotFoundError

_PAIRS = ("conflict", "duplicate")


def open_to(actor: Actor) -> Condition:
    """The proposals that the actor may settle. An agent learns nothing of any other.

    An agent must be free to change every fact of one, except the fact that a duplicate would be merged into.
    So it can neither decide a conflict with a person's fact nor reject it out of the person's sight.
    """
    is_open = ProposalRow.state == "open"
    if actor.is_person:
        return is_open & every_fact(true())
    free = and_(~GUARDED, or_(FactRow.project.is_(None), FactRow.project == actor.project))
    is_duplicate = exists().where((own := aliased(ProposalRow)).id == MemberRow.proposal_id, own.kind == "duplicate")
    is_kept = (MemberRow.position == 0) & is_duplicate.correlate(MemberRow)
    return is_open & ~ProposalRow.reserved & every_fact(recallable(actor.project) & (free | is_kept))


def _proposal(db: Session, actor: Actor, proposal_id: int) -> ProposalRow:
    proposal = db.scalar(select(ProposalRow).where(ProposalRow.id == proposal_id, open_to(actor)))
    if proposal and (proposal.note is None or are_public(db, [proposal.note])):
        return proposal
    if not actor.is_person or (known := db.get(ProposalRow, proposal_id)) is None:
        raise NotFoundError(f"There is no open proposal {proposal_id} for you to settle.")
    if known.state in ("accepted", "rejected"):
        raise ConflictError(f"This proposal has been {known.state} already. The history has it.")
    raise ConflictError("This proposal has lapsed, because its facts or its note have changed.")


def _written(db: Session, actor: Actor, facts: list[FactRow], text: str) -> Entry:
    """It reaches as far as the furthest of the facts, and lasts as long."""
    text, hand = admitted_text(text), actor.hand()
    if not actor.is_person:
        if guarding.withdrawn(db, text, actor.project) or guarding.contradicted(db, text, actor.project):
            raise ForbiddenError("That text goes against what a person said. To dispute it, call remember.")
        check_quota(db, actor)
        if any(fact.authority == Authority.PULLED for fact in facts):
            hand = replace(hand, by=Authority.PULLED)
    project = None if any(map(is_everywhere, facts)) else facts[0].project
    ends = [fact.expires_at for fact in facts if fact.expires_at is not None]
    expires = max(ends) if len(ends) == len(facts) else None
    return Entry(new_id(), text, seal(text), hand, project, any(fact.pinned for fact in facts), expires=expires)


def _linked(fact: FactRow, text: str) -> Entry:
    """It says nothing new, so it keeps its writer, its rank and its reach."""
    old = entry_of(fact)
    return Entry(new_id(), text, seal(text), old.writer, old.project, old.pinned, old.promoted, old.expires)


def _check(proposal: ProposalRow, facts: list[FactRow], ruling: Ruling) -> None:
    if ruling.keep is not None and (ruling.text is not None or proposal.kind not in _PAIRS):
        raise InvalidInputError("keep is for a duplicate or a conflict, and does not go with text.")
    if ruling.keep is not None and ruling.keep not in [fact.id for fact in facts]:
        raise InvalidInputError(f"keep must be {facts[0].id} or {facts[1].id}.")
    if ruling.text is not None and proposal.kind == "link":
        raise InvalidInputError("A link takes no text. Accept it as it is, or correct the fact.")
    if proposal.kind == "conflict" and ruling.keep is None and ruling.text is None:
        raise InvalidInputError("To settle a conflict, give the id of the true fact as keep, or the truth as text.")


def _accept(db: Session, actor: Actor, proposal: ProposalRow, facts: list[FactRow], ruling: Ruling) -> Record:
    _check(proposal, facts, ruling)
    text = proposal.text if ruling.text is None else ruling.text
    kept = next(fact for fact in facts if ruling.keep in (None, fact.id)) if text is None else None
    losers = [fact for fact in facts if fact is not kept]
    if not all(may_change(actor, fact) for fact in losers):
        raise ForbiddenError(f"An agent may not set aside {facts[0].id}. Keep that one, or reject the proposal.")
    if kept and not actor.is_person:
        outranked = Authority(kept.authority).rank < Authority(losers[0].authority).rank
        if outranked or (proposal.kind == "duplicate" and not stands_for(kept, losers[0])):
            raise ForbiddenError(f"{kept.id} has less authority or ends sooner, so only a person may keep it alone.")

    added = []
    if text is not None:
        entry = _linked(facts[0], text) if proposal.kind == "link" else _written(db, actor, facts, text)
        added = [(topic_path(None) if is_conflict_copy(facts[0].path) else facts[0].path, entry)]
    result = kept.id if kept else added[0][1].id
    hashes = {fact.id: fact.text_hash for fact in losers}
    end = State.REPLACED if proposal.kind == "conflict" else State.MERGED
    revise(db, [ended(fact, end, actor.hand(), result) for fact in losers], added)
    return Record(facts=hashes, result=result, mark=None if kept else mark_of(db, result))


def settle(db: Session, actor: Actor, proposal_id: int, ruling: Ruling) -> ActionRow:
    """Whatever it refuses, it refuses before writing anything."""
    take_turn(db)
    if not actor.is_person and is_quarantined(actor):
        raise ForbiddenError("This host or session is in quarantine, and may settle nothing.")
    accepted = ruling.verdict == "accept"

    def decide() -> ActionRow:
        proposal = _proposal(db, actor, proposal_id)
        facts = facts_of(db, [proposal])[proposal.id]
        untouched = Record(facts={fact.id: fact.text_hash for fact in facts})
        record = _accept(db, actor, proposal, facts, ruling) if accepted else untouched
        proposal.state = "accepted" if accepted else "rejected"
        make_due(db, list(untouched.facts))
        return note_action(db, actor, record, proposal, accepted=accepted)

    return deciding(db, decide)
