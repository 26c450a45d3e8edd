"""The facts that go with a question, in place of the topic files that hold them."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from armillary.domain.ask.prompt import FACT_TOKENS, GivenFact, tokens
from armillary.domain.ask.schemas import Message
from armillary.domain.memory.searching import search_facts
from armillary.domain.memory.telling import Teller
from armillary.domain.memory.visibility import recallable

FACTS = 12
_LABEL_TOKENS = 15


def relevant_facts(db: Session, question: str, history: Sequence[Message], project: str | None) -> list[GivenFact]:
    """Those that `recall` would give in that project, as far as they fit."""
    earlier = [message.content[:400] for message in history if message.role == "user"][-1:]
    query, budget, given = " ".join([question, *earlier]), FACT_TOKENS, []
    for fact, text in Teller(db).found(search_facts(db, query, recallable(project), FACTS), query):
        if (cost := tokens(text) + _LABEL_TOKENS) <= budget:
            budget -= cost
            given.append(GivenFact(fact.authority, fact.project, text))
    return given
