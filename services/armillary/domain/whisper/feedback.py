"""Keeps what people and agents thought of a fact or a note. `votes` says what follows from it."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import ARRAY, Text, any_, delete, literal, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.memory.actors import Actor, label
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.visibility import recallable
from armillary.domain.memory.wording import text_hash
from armillary.domain.whisper.models import FeedbackRow, UseRow
from armillary.domain.whisper.schemas import TOPIC, WhisperVote
from armillary.domain.whisper.uses import Use
from armillary.domain.whisper.votes import Vote
from armillary.infra import bus
from armillary.infra.clock import now_ms
from armillary.infra.errors import NotFoundError

PERSON = ""


def cast_vote(db: Session, voter: str, occasion: str, project: str | None, use: Use, *, helpful: bool | None) -> None:
    """None takes the vote back."""
    key = {"kind": use.kind, "subject": use.subject, "voter": voter, "occasion": occasion}
    if helpful is None:
        db.execute(delete(FeedbackRow).filter_by(**key))
    else:
        vote = {"mark": use.mark, "project": project, "words": list(use.words), "helpful": helpful, "at": now_ms()}
        db.execute(insert(FeedbackRow).values(**key, **vote).on_conflict_do_update(index_elements=key, set_=vote))
    bus.announce(db, TOPIC)


def give_feedback(db: Session, actor: Actor, fact_id: str, *, helpful: bool) -> None:
    """An agent's opinion of a fact. Its host has one vote on each fact in each project, and it counts only there."""
    fact = db.scalar(select(FactRow).where(FactRow.id == label(fact_id), recallable(actor.project)))
    if fact is None:
        raise NotFoundError(f"There is no current fact {label(fact_id)}. Use an id that recall or a whisper gave.")
    given = select(UseRow).filter_by(kind="fact", subject=fact.id, host_id=actor.host_id, how="whispered")
    if actor.project:
        given = given.filter_by(project=actor.project)
    last = db.scalar(given.order_by(UseRow.id.desc()).limit(1))
    project, words = (last.project, last.words) if last else (actor.project, [])
    use = Use("fact", fact.id, fact.text_hash, words)
    cast_vote(db, actor.host or "agent", project or "", project, use, helpful=helpful)


def occasion_of(words: Iterable[str]) -> str:
    return text_hash(" ".join(sorted(set(words))))


def person_feedback(db: Session, vote: WhisperVote) -> None:
    mark = db.scalar(select(FactRow.text_hash).where(FactRow.id == vote.subject)) if vote.kind == "fact" else None
    if vote.kind == "fact" and mark is None:
        raise NotFoundError(f"There is no fact {vote.subject}.")
    use = Use(vote.kind, vote.subject, mark, vote.words)
    cast_vote(db, PERSON, occasion_of(vote.words), None, use, helpful=vote.helpful)


def person_votes(db: Session, subjects: Collection[str]) -> dict[tuple[str, str, str], bool]:
    """By kind, subject and occasion, leaving out those that have lapsed."""
    stands = FeedbackRow.mark.is_not_distinct_from(
        select(FactRow.text_hash).where(FeedbackRow.kind == "fact", FactRow.id == FeedbackRow.subject).scalar_subquery()
    )
    rows = db.scalars(select(FeedbackRow).where(FeedbackRow.voter == PERSON, FeedbackRow.subject.in_(subjects), stands))
    return {(row.kind, row.subject, row.occasion): row.helpful for row in rows}


def votes_on(db: Session, uses: Collection[Use]) -> dict[tuple[str, str], list[Vote]]:
    """By kind and subject."""
    marks: dict[tuple[str, str], str | None] = {(use.kind, use.subject): use.mark for use in uses}
    found, now = defaultdict(list), now_ms()
    wanted = select(FeedbackRow).where(
        FeedbackRow.kind.in_(("fact", "note")),
        FeedbackRow.subject == any_(literal([subject for _, subject in marks], ARRAY(Text))),
    )
    for row in db.scalars(wanted) if marks else ():
        if (row.kind, row.subject) in marks and row.mark in (None, marks[row.kind, row.subject]):
            vote = Vote(row.voter == PERSON, row.helpful, row.project, frozenset(row.words), max(now - row.at, 0))
            found[row.kind, row.subject].append(vote)
    return found
