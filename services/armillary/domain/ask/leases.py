"""The worker's side of the queue, and the sweeper. Leases run on the database's clock."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from sqlalchemy import func, or_, update
from sqlalchemy.orm import Session

from armillary.domain.ask.models import AskRow
from armillary.domain.ask.queue import TOPIC, close_all, send
from armillary.domain.ask.schemas import Answer, Grounds, Message
from armillary.infra import bus
from armillary.infra.db import after_commit

LEASE = timedelta(seconds=6)
RESEND_AFTER = timedelta(seconds=3)
WORDS_KEPT = timedelta(days=1)
"""How long the outcome of a question that nobody awaits can be collected."""

_UNWIPED = AskRow.question.is_not(None)
_WANTED = _UNWIPED & or_(AskRow.awaited_until.is_(None), AskRow.awaited_until > func.now())


@dataclass(frozen=True, slots=True)
class Claim:
    id: str
    question: str
    history: list[Message]
    project: str | None = None


def claim(db: Session, ask_id: str, worker: str) -> Claim | None:
    """None if it is taken or no longer wanted. A question is claimed once, so no answer is paid for twice."""
    row = db.execute(
        update(AskRow)
        .where(AskRow.id == ask_id, AskRow.state == "queued", _WANTED)
        .values(state="running", worker=worker, leased_until=func.now() + LEASE)
        .returning(AskRow.question, AskRow.history, AskRow.project)
    ).first()
    return Claim(ask_id, row.question, [Message(**said) for said in row.history], row.project) if row else None


def _write(db: Session, ask_id: str, **values: Any) -> bool:
    """A worker that was taken for lost may still write, until the asker closes the question."""
    held = (AskRow.id == ask_id, AskRow.state.in_(("running", "lost")), _WANTED)
    return db.scalar(update(AskRow).where(*held).values(**values).returning(AskRow.id)) is not None


def renew(db: Session, ask_id: str, draft: str) -> bool:
    """False once nobody wants the answer."""
    return _write(db, ask_id, state="running", ended_at=None, leased_until=func.now() + LEASE, draft=draft)


def record_grounds(db: Session, ask_id: str, grounds: Grounds) -> bool:
    """False once nobody wants the answer."""
    bus.announce(db, TOPIC, {"id": ask_id})
    return _write(db, ask_id, grounds=grounds.model_dump(), provider=grounds.provider, model=grounds.model)


def finish(db: Session, ask_id: str, answer: Answer) -> None:
    _write(db, ask_id, state="done", ended_at=func.now(), answer=answer.model_dump())
    # It was paid for, even if the asker left at the last moment.
    usage = answer.usage.model_dump() if answer.usage else None
    db.execute(
        update(AskRow).where(AskRow.id == ask_id).values(model=answer.model, usage=usage, cost_usd=answer.cost_usd)
    )
    bus.announce(db, TOPIC, {"id": ask_id})


def fail(db: Session, ask_id: str, error: str) -> None:
    _write(db, ask_id, state="failed", ended_at=func.now(), error=error)
    bus.announce(db, TOPIC, {"id": ask_id})


def sweep_asks(db: Session) -> None:
    """Marks what lost its lease, closes what its asker left behind, and sends again what was never claimed."""
    expired = (_UNWIPED, AskRow.state == "running", AskRow.leased_until < func.now())
    db.execute(update(AskRow).where(*expired).values(state="lost", ended_at=func.now()))
    close_all(db, (AskRow.awaited_until < func.now()) | (AskRow.ended_at < func.now() - WORDS_KEPT))
    unclaimed = (_UNWIPED, AskRow.state == "queued", AskRow.sent_at < func.now() - RESEND_AFTER)
    due = db.execute(update(AskRow).where(*unclaimed).values(sent_at=func.now()).returning(AskRow.asked_at, AskRow.id))
    for _, ask_id in sorted(due.all()):
        after_commit(db, partial(send, ask_id))
