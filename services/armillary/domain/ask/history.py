"""What a model may be told again of a conversation, now that some of its notes may have become private."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.ask.citations import check_citations
from armillary.domain.ask.models import ConversationRow, ExchangeRow
from armillary.domain.ask.schemas import MAX_MESSAGE_CHARS, Message
from armillary.domain.search.public import are_public, left_in_the_open


@dataclass(frozen=True, slots=True)
class History:
    messages: list[Message]
    used: frozenset[str] = frozenset()
    """The paths of the notes that its answers drew on. The next answer draws on them too."""


def answer_digest(answer: str) -> str:
    """By this a saved answer is known again, even in a history that a client supplies."""
    return hashlib.sha256(answer[:MAX_MESSAGE_CHARS].strip().encode()).hexdigest()


def shareable_history(db: Session, history: Sequence[Message]) -> History:
    """Without the answers that drew on or cite a note which may be private now, and the questions that led to them."""
    used = {answer_digest(message.content): set[str]() for message in history if message.role == "assistant"}
    saved = select(ExchangeRow.digest, ExchangeRow.used, ConversationRow.started_at).join(ConversationRow)
    rows = db.execute(saved.where(ExchangeRow.digest.in_(used))).all()
    for digest, paths, _ in rows:
        used[digest].update(paths)
    drawn_on = set[str]().union(*used.values())
    public = are_public(db, drawn_on)
    if missing := drawn_on - public:
        public |= left_in_the_open(db, missing, min(started_at for *_, started_at in rows))
    kept: list[Message] = []
    inherited: set[str] = set()
    for message in history:
        if message.role == "user":
            kept.append(message)
            continue
        own = used[answer_digest(message.content)]
        if own <= public and not check_citations(db, message.content).any_private:
            kept.append(message)
            inherited |= own
        elif kept and kept[-1].role == "user":
            kept.pop()
    return History(kept, frozenset(inherited))
