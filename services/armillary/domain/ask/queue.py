"""The asker's side of the queue: putting a question, looking in on it, and closing it."""

from dataclasses import dataclass
from datetime import timedelta

import redis
import structlog
from kombu.exceptions import KombuError
from sqlalchemy import ColumnElement, case, func, insert, update
from sqlalchemy.orm import Session

from armillary.domain.ask.models import AskRow, State
from armillary.domain.ask.schemas import Answer, Grounds, Message
from armillary.domain.ask.workers import ask_status
from armillary.infra import bus
from armillary.infra.db import after_commit
from armillary.infra.errors import UnavailableError
from armillary.infra.queue import celery_app

log = structlog.get_logger()
TASK = "ask.answer"
TOPIC = "ask"
"""Its notices are `{id, at, text}` for a piece of an answer, and `{id}` when the row has changed."""
MAX_WAITING = 64
ASKER_PATIENCE = timedelta(seconds=15)
NO_WORKER = "No ask worker is running, or none can reach Redis. Start the ask service, and ask again."


@dataclass(frozen=True, slots=True)
class Progress:
    state: State
    grounds: Grounds | None
    text: str
    answer: Answer | None
    error: str | None


def redis_answers() -> bool:
    try:
        return bool(bus.client().ping())
    except (redis.RedisError, OSError):
        return False


def send(ask_id: str) -> None:
    """Wakes a worker. If that fails, the sweeper sends it again."""
    try:
        # Celery takes seconds to give up on a Redis that is away.
        if redis_answers():
            celery_app().send_task(TASK, [ask_id], queue="ask", retry=False, ignore_result=True)
    except (KombuError, redis.RedisError, OSError) as error:
        log.warning("a question was not sent to the workers", ask=ask_id, reason=str(error))


def submit(
    db: Session, ask_id: str, question: str, history: list[Message], *, awaited: bool, project: str | None = None
) -> None:
    """An `awaited` question is cancelled unless `look_in` is called every few seconds."""
    status = ask_status(db)
    if not status.workers:
        raise UnavailableError(NO_WORKER)
    if status.waiting >= MAX_WAITING:
        raise UnavailableError(
            f"The queue is full: {status.waiting} questions are waiting. Ask again later, or add ask workers."
        )
    db.execute(
        insert(AskRow).values(
            id=ask_id,
            state="queued",
            question=question,
            project=project,
            history=[message.model_dump() for message in history],
            awaited_until=func.now() + ASKER_PATIENCE if awaited else None,
        )
    )
    after_commit(db, lambda: send(ask_id))


def look_in(db: Session, ask_id: str) -> Progress:
    """How far the answer is. It also shows that the asker is still there."""
    awaited = case((AskRow.awaited_until.is_not(None), func.now() + ASKER_PATIENCE))
    state = case(((AskRow.state == "running") & (AskRow.leased_until < func.now()), "lost"), else_=AskRow.state)
    row = db.execute(
        update(AskRow)
        .where(AskRow.id == ask_id)
        .values(awaited_until=awaited)
        .returning(state.label("state"), AskRow.grounds, AskRow.draft, AskRow.answer, AskRow.error)
    ).one()
    answer = Answer(**row.answer) if row.answer else None
    grounds = Grounds(**row.grounds) if row.grounds else None
    return Progress(row.state, grounds, answer.answer if answer else row.draft or "", answer, row.error)


def close(db: Session, ask_id: str) -> None:
    """Cancels it if it is still open, and wipes its words."""
    close_all(db, AskRow.id == ask_id)


def close_all(db: Session, which: ColumnElement[bool]) -> None:
    db.execute(
        update(AskRow)
        .where(which, AskRow.question.is_not(None))
        .values(
            state=case((AskRow.state.in_(("queued", "running")), "cancelled"), else_=AskRow.state),
            ended_at=func.coalesce(AskRow.ended_at, func.now()),
            **dict.fromkeys(("question", "history", "grounds", "draft", "answer", "error")),
        )
    )
