"""The record of what upkeep did, and how to undo each thing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import exists, func, select, true
from sqlalchemy.orm import Session

from armillary.domain.memory import quarantine, tending
from armillary.domain.memory.actors import PERSON, Actor
from armillary.domain.memory.deciding import deciding
from armillary.domain.memory.deriving import announce, entry_of
from armillary.domain.memory.editing import revise
from armillary.domain.memory.entries import Entry
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.terms import State
from armillary.domain.memory.writing import ended
from armillary.domain.upkeep.marks import MARK
from armillary.domain.upkeep.models import ActionRow, ProposalRow
from armillary.domain.upkeep.schemas import Quote, UpkeepAction, UpkeepActions
from armillary.infra.clock import now_ms
from armillary.infra.db import Lock
from armillary.infra.errors import ConflictError, NotFoundError

_SUCCEEDED = (State.MERGED, State.REPLACED)
GONE = "(deleted from its file)"


class Record(BaseModel):
    """It holds no text, so that what a person deletes from a file does not live on here."""

    version: Literal[1] = 1
    facts: dict[str, str]
    """The hash of each one's text, by its id."""
    result: str | None = None
    mark: str | None = None
    """Of the result, if it was written for the occasion."""


def take_turn(db: Session) -> None:
    """One step of upkeep at a time, until the transaction ends. Take it before the lock on memory."""
    db.execute(select(func.pg_advisory_xact_lock(Lock.UPKEEP.value)))


def mark_of(db: Session, fact_id: str) -> str | None:
    return db.scalar(select(MARK).where(FactRow.id == fact_id))


def note_action(
    db: Session, actor: Actor, record: Record, proposal: ProposalRow | None = None, *, accepted: bool = True
) -> ActionRow:
    """With no proposal, it is a decay."""
    action = ActionRow(
        kind=proposal.kind if proposal else "decay",
        proposal_id=proposal.id if proposal else None,
        accepted=accepted,
        by_person=actor.is_person,
        agent=actor.agent,
        host=actor.host,
        at=now_ms(),
        record=record.model_dump(),
    )
    db.add(action)
    db.flush()
    announce(db)
    return action


def recover(db: Session, proposal: ProposalRow) -> bool:
    """Records a verdict that reached the files but, after a crash, not the database. False if there was none."""
    members = [member.fact_id for member in proposal.members]
    end = State.REPLACED if proposal.kind == "conflict" else State.MERGED
    losers = db.scalars(select(FactRow).where(FactRow.id.in_(members), FactRow.state == end)).all()
    results = {fact.successor_id for fact in losers}
    if len(results) != 1 or not (result := results.pop()):
        return False
    if not {result, *(fact.id for fact in losers)}.issuperset(members) or not (hand := entry_of(losers[0]).ender):
        return False
    # A verdict on another proposal with these facts may be what ended them.
    same = ActionRow.record["facts"].has_key(losers[0].id), ActionRow.record["result"].astext == result
    if db.scalar(select(exists().where(*same, ActionRow.undone_at.is_(None)))):
        return False
    record = Record(facts={fact.id: fact.text_hash for fact in losers}, result=result)
    if result not in members:
        record.mark = mark_of(db, result)
    note_action(db, Actor(hand.by, hand.host, hand.agent), record, proposal)
    return True


def describe(db: Session, rows: Sequence[ActionRow]) -> list[UpkeepAction]:
    records = [Record.model_validate(row.record) for row in rows]
    ids = {fact_id for record in records for fact_id in (*record.facts, record.result)}
    found = select(FactRow.id, FactRow.text).where(FactRow.id.in_(ids), FactRow.state != State.REMOVED)
    texts = dict(db.execute(found).all())
    return [
        UpkeepAction(
            id=row.id,
            kind=row.kind,
            accepted=row.accepted,
            by="person" if row.by_person else "agent" if row.proposal_id else "scheduler",
            agent=row.agent if row.proposal_id else None,
            host=row.host,
            at=row.at,
            undone_at=row.undone_at,
            facts=[Quote(id=fact_id, text=texts.get(fact_id, GONE)) for fact_id in record.facts],
            result=Quote(id=record.result, text=texts.get(record.result, GONE)) if record.result else None,
        )
        for row, record in zip(rows, records, strict=True)
    ]


def list_actions(db: Session, limit: int, before: int | None = None) -> UpkeepActions:
    query = select(ActionRow).where(ActionRow.id < before if before else true()).order_by(ActionRow.id.desc())
    rows = db.scalars(query.limit(limit + 1)).all()
    return UpkeepActions(actions=describe(db, rows[:limit]), next=rows[limit - 1].id if len(rows) > limit else None)


def _overtaken(fact: FactRow | None) -> ConflictError:
    which = f"“{fact.text[:80]}”" if fact and fact.state != State.REMOVED else "one of its facts"
    return ConflictError(
        f"This cannot be undone, because {which} has been changed since, and that change would be lost. "
        "Undo the later change first, or restore the facts one by one under Facts."
    )


def _unmerge(db: Session, record: Record) -> None:
    changes: list[tuple[FactRow, Entry]] = []
    for fact_id, text_hash in record.facts.items():
        fact = db.get(FactRow, fact_id)
        if fact and fact.state in _SUCCEEDED and (fact.text_hash, fact.successor_id) == (text_hash, record.result):
            changes.append((fact, replace(entry_of(fact), end=None, ender=None, successor=None)))
        elif fact and fact.state == State.CURRENT:
            # Restored by hand, or by a quarantine, which must not end it again when it is lifted.
            if (entry := entry_of(fact)).back:
                changes.append((fact, replace(entry, end=None, ender=None, successor=None, back=False)))
        else:
            raise _overtaken(fact)
    if record.mark and (written := db.get(FactRow, record.result)):
        if written.successor_id or mark_of(db, written.id) != record.mark:
            raise _overtaken(written)
        if written.state not in (State.FORGOTTEN, State.REMOVED):
            changes.append(ended(written, State.FORGOTTEN, PERSON.hand()))
    active = quarantine.rules()
    revise(db, changes)
    if active:
        quarantine.enforce(db, active)


def undo(db: Session, action_id: int) -> UpkeepAction:
    """Its proposal opens again, for the person alone to settle."""
    take_turn(db)
    if (action := db.get(ActionRow, action_id)) is None:
        raise NotFoundError(f"There is no action {action_id}.")
    if action.undone_at:
        raise ConflictError("This has been undone already.")
    record = Record.model_validate(action.record)
    if action.proposal_id is None:
        if not tending.unarchive(db, record.facts):
            raise ConflictError("None of those facts is in the archive any more, so there is nothing to undo.")
    else:
        if action.accepted:
            deciding(db, lambda: _unmerge(db, record))
        proposal = db.get_one(ProposalRow, action.proposal_id)
        proposal.state, proposal.reserved = "open", True
    action.undone_at = now_ms()
    announce(db)
    return describe(db, [action])[0]
