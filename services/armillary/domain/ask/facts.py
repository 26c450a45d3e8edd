"""The facts that go with a question, in place of the topic files that hold them."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from armillary.domain.ask.prompt import FACT_TOKENS, GivenFact, tokens
from armillary.domain.ask.schemas import Message
from armillary.domain.memory.searching import search_facts
from armillary.domain.memory.visibility import recallable
from armillary.domain.search.public import Screen

FACTS = 12
_LABEL_TOKENS = 15


def relevant_facts(db: Session, question: str, history: Sequence[Message], project: str | None) -> list[GivenFact]:
    """Those that `recall` would give in that project, as far as they fit."""
    earlier = [message.content[:400] for message in history if message.role == "user"][-1:]
    screen, budget, given = Screen(db), FACT_TOKENS, []
    for fact in search_facts(db, " ".join([question, *earlier]), recallable(project), FACTS):
        text = screen.fact(fact.text, fact.authority)
        if (cost := tokens(text) + _LABEL_TOKENS) <= budget:
            budget -= cost
            given.append(GivenFact(fact.authority, fact.project, text))
    return given
