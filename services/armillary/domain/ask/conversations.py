"""Saved conversations."""

import re
import secrets
from collections.abc import Set

from sqlalchemy import delete, select, tuple_
from sqlalchemy.orm import Session

from armillary.domain.ask.citations import check_citations
from armillary.domain.ask.history import answer_digest
from armillary.domain.ask.models import ConversationRow, ExchangeRow
from armillary.domain.ask.schemas import (
    MAX_HISTORY,
    MAX_MESSAGE_CHARS,
    Answer,
    Conversation,
    ConversationHead,
    ConversationList,
    Details,
    Message,
    Turn,
)
from armillary.infra.clock import now_ms
from armillary.infra.errors import InvalidInputError, NotFoundError

TITLE_CHARS = 80
_CURSOR = re.compile(r"(\d{1,15})-([\w.-]+)", re.ASCII)


def save_exchange(
    db: Session, conversation_id: str | None, question: str, answer: Answer, inherited: Set[str] = frozenset()
) -> str:
    """Returns the id of the conversation, which is new if the one given does not exist.

    `inherited` is the `used` of the history that went with the question.
    """
    row = db.get(ConversationRow, conversation_id, with_for_update=True) if conversation_id else None
    if row is None:
        title = " ".join(question.split())[:TITLE_CHARS]
        row = ConversationRow(id=secrets.token_hex(8), title=title, started_at=now_ms(), turn_count=0)
        db.add(row)
    position = row.turn_count // 2
    row.turn_count += 2
    row.updated_at, row.provider, row.model = now_ms(), answer.provider, answer.model
    db.flush()
    db.add(
        ExchangeRow(
            conversation_id=row.id,
            position=position,
            question=question,
            answer=answer.answer,
            details=answer.model_dump(include=set(Details.model_fields)),
            digest=answer_digest(answer.answer),
            used=sorted({*inherited, *(note.path for note in answer.sources)}),
        )
    )
    return row.id


def saved_history(db: Session, conversation_id: str | None) -> list[Message]:
    """The last turns, for the model."""
    if conversation_id is None:
        return []
    exchanges = select(ExchangeRow.question, ExchangeRow.answer).where(ExchangeRow.conversation_id == conversation_id)
    last = db.execute(exchanges.order_by(ExchangeRow.position.desc()).limit(MAX_HISTORY // 2)).all()
    return [
        message
        for question, answer in reversed(last)
        for message in (
            Message(role="user", content=question),
            Message(role="assistant", content=answer[:MAX_MESSAGE_CHARS]),
        )
    ]


def _head(row: ConversationRow) -> ConversationHead:
    return ConversationHead.model_validate(row, from_attributes=True)


def list_conversations(db: Session, limit: int, after: str | None) -> ConversationList:
    query = select(ConversationRow).order_by(ConversationRow.updated_at.desc(), ConversationRow.id.desc())
    if after is not None:
        if not (cursor := _CURSOR.fullmatch(after)):
            raise InvalidInputError("after is not valid. Pass the `next` of the page before.")
        query = query.where(tuple_(ConversationRow.updated_at, ConversationRow.id) < (int(cursor[1]), cursor[2]))
    rows = db.scalars(query.limit(limit + 1)).all()
    page = rows[:limit]
    following = f"{page[-1].updated_at}-{page[-1].id}" if len(rows) > limit else None
    return ConversationList(conversations=[_head(row) for row in page], next=following)


def read_conversation(db: Session, conversation_id: str) -> Conversation:
    """Each answer's details are as they were, and its HTML links to the notes as they are now."""
    row = db.get(ConversationRow, conversation_id)
    if row is None:
        raise NotFoundError(f"No conversation has the id {conversation_id!r}.")
    turns = []
    exchanges = select(ExchangeRow).where(ExchangeRow.conversation_id == row.id).order_by(ExchangeRow.position)
    for exchange in db.scalars(exchanges).all():
        html = check_citations(db, exchange.answer).html
        turns.append(Turn(role="user", content=exchange.question, html=None, details=None))
        turns.append(Turn(role="assistant", content=exchange.answer, html=html, details=Details(**exchange.details)))
    return Conversation(**dict(_head(row)), turns=turns)


def delete_conversation(db: Session, conversation_id: str) -> None:
    db.execute(delete(ConversationRow).where(ConversationRow.id == conversation_id))
