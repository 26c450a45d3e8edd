"""The tools of the shared memory."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field
from sqlalchemy.orm import Session

from armillary.domain.memory.models import FactRow
from armillary.domain.memory.schemas import Label
from armillary.domain.memory.searching import search_facts
from armillary.domain.memory.visibility import recallable
from armillary.domain.search.public import Screen
from armillary.domain.whisper.feedback import give_feedback
from armillary.domain.whisper.uses import record_facts
from armillary.gateway.mcp.calls import Call
from armillary.gateway.mcp.tool import Placed, Query, Stored, Tool
from armillary.infra.schema import ApiModel

FactId = Annotated[Label, Field(description="The id that recall, a whisper or a briefing gave.")]


def _day(moment: int | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment / 1000, UTC).date().isoformat()


class Recall(Placed):
    query: Query = Field(description="Words, names or a question.")
    limit: int = Field(10, ge=1, le=50)


class Fact(ApiModel):
    id: str
    text: str
    authority: str
    topic: str
    project: str | None
    host: str | None
    added: str | None
    expires: str | None


class Facts(Stored):
    facts: list[Fact]


def _fact(screen: Screen, row: FactRow) -> Fact:
    text, days = screen.fact(row.text, row.authority), {"added": _day(row.created_at), "expires": _day(row.expires_at)}
    return Fact(
        id=row.id, text=text, authority=row.authority, topic=row.topic, project=row.project, host=row.host, **days
    )


def recall(db: Session, call: Call, wanted: Recall) -> Facts:
    """Search the memory that the user's agents share across machines. Call it before you work out how something is
    set up, built or deployed, and before you remember. Gives current facts, the best first. Trust `authority`
    "human" (the user wrote it) over "agent", and "pulled" (copied from outside, unchecked) least."""
    actor, screen = wanted.placing(call).actor(db), Screen(db)
    found = search_facts(db, wanted.query, recallable(actor.project), wanted.limit)
    record_facts(db, actor, "recalled", found)
    return Facts(facts=[_fact(screen, row) for row in found])


class Feedback(Placed):
    id: FactId
    helpful: bool


class Noted(ApiModel):
    id: str
    helpful: bool


def memory_feedback(db: Session, call: Call, wanted: Feedback) -> Noted:
    """Say whether a fact that you were given helped with the task. It changes how readily that fact is offered in
    this project, and not the fact. If the fact is wrong, correct it with remember."""
    give_feedback(db, wanted.placing(call).actor(db), wanted.id, helpful=wanted.helpful)
    return Noted(id=wanted.id, helpful=wanted.helpful)


TOOLS = (
    Tool("Recall facts", recall, Recall),
    Tool("Rate a fact", memory_feedback, Feedback, writes=True),
)
