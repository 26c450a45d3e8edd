"""The record of which facts and notes reached which session."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from sqlalchemy import delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.memory.actors import Actor
from armillary.domain.memory.models import FactRow
from armillary.domain.sessions.models import Tombstone
from armillary.domain.whisper.gate import Kind
from armillary.domain.whisper.models import Consultation, FactUsage, UseRow
from armillary.infra import bus
from armillary.infra.clock import now_ms

How = Literal["whispered", "briefed", "recalled", "read"]
KEPT = 200_000
TOPIC = "use"


class Use(NamedTuple):
    kind: Kind
    subject: str
    mark: str | None = None
    words: Sequence[str] = ()


def is_deleted(db: Session, actor: Actor) -> bool:
    """Whether the actor's session was deleted, so that nothing more may be kept of it."""
    its_own = (Tombstone.host_id == actor.host_id, Tombstone.agent_session_id == actor.session)
    return actor.session is not None and bool(db.scalar(select(exists().where(*its_own))))


def record_facts(db: Session, actor: Actor, how: How, facts: Iterable[FactRow]) -> None:
    """Call it even if none was found: that memory was consulted is what lets unused facts decay."""
    record_consultation(db, actor)
    record_uses(db, actor, how, [Use("fact", fact.id, fact.text_hash) for fact in facts])


def record_notes(db: Session, actor: Actor, how: How, paths: Iterable[str]) -> None:
    record_uses(db, actor, how, [Use("note", path) for path in dict.fromkeys(paths)])


def record_consultation(db: Session, actor: Actor) -> None:
    today = insert(Consultation).values(project=actor.project or "", day=datetime.now(UTC).date())
    db.execute(today.on_conflict_do_nothing())


def record_uses(db: Session, actor: Actor, how: How, uses: Sequence[Use]) -> None:
    if not uses:
        return
    at = now_ms()
    # Even without its name, a deleted session that is still running would show among a note's users.
    if not is_deleted(db, actor):
        shared = {"how": how, "host_id": actor.host_id, "session": actor.session, "project": actor.project, "at": at}
        db.execute(insert(UseRow), [{**use._asdict(), "words": list(use.words), **shared} for use in uses])
        bus.announce(db, TOPIC)
    oldest_kept = select(func.max(UseRow.id) - KEPT).correlate(None).scalar_subquery()
    old = select(UseRow.id).where(UseRow.id <= oldest_kept).with_for_update(skip_locked=True)
    db.execute(delete(UseRow).where(UseRow.id.in_(old.correlate(None))))
    # In order, so that two requests cannot deadlock.
    if ids := sorted({use.subject for use in uses if use.kind == "fact"}):
        first = insert(FactUsage).values([{"fact_id": id_, "uses": 1, "last_at": at} for id_ in ids])
        again = {"uses": FactUsage.uses + 1, "last_at": at}
        db.execute(first.on_conflict_do_update(index_elements=[FactUsage.fact_id], set_=again))
