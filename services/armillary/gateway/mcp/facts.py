"""The tools of the shared memory."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema
from sqlalchemy.orm import Session

from armillary.domain.memory import writing
from armillary.domain.memory.changes import changes
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.schemas import Changes, Label, Moment, Place, Remember, Remembered
from armillary.domain.memory.searching import search_facts
from armillary.domain.memory.telling import Teller
from armillary.domain.memory.terms import State
from armillary.domain.memory.visibility import recallable
from armillary.domain.whisper.feedback import give_feedback
from armillary.domain.whisper.uses import record_facts
from armillary.gateway.mcp.calls import Call
from armillary.gateway.mcp.tool import Placed, Query, Stored, Tool
from armillary.infra.schema import ApiModel

FactId = Annotated[Label, Field(description="The id that recall, a whisper or a briefing gave.")]


def _day(moment: int | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment / 1000, UTC).date().isoformat()


class Remembering(Placed):
    text: str = Field(description="One fact, in a sentence or two that stand alone.")
    topic: str | None = Field(None, description="A short name for the file that it goes in, such as `deploy`.")
    target_id: Label | None = Field(None, description="To correct a fact: its id.")
    expected_text: str | None = Field(None, description="With targetId: that fact's text, as you were given it.")
    expires_at: Moment | None = Field(None, description="When it stops being true, in milliseconds since 1970.")
    pulled: bool = Field(False, description="True if it comes from a web page or a document, and is unchecked.")
    # Only a person may set these. They are taken so that the refusal can say so.
    pinned: SkipJsonSchema[bool] = False
    project: SkipJsonSchema[Place | None] = None


def remember(db: Session, call: Call, wanted: Remembering) -> Remembered:
    """Store one lasting fact for later sessions in this project, on any machine: a decision and its reason, a trap,
    how something is set up, a preference of the user's. Not secrets, progress, or what the repo already says. To
    correct a fact, give its targetId and expectedText. The `outcome` is added, duplicate, replaced, challenged (it
    contradicts a fact that you may not change, which stands until the user decides) or quarantined (it is held back
    for the user)."""
    request = Remember(**{name: getattr(wanted, name) for name in Remember.model_fields})
    request.expected_text = Teller(db).expected(wanted.target_id, wanted.expected_text)
    return writing.remember(db, wanted.placing(call).actor(db), request)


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


def _fact(row: FactRow, text: str) -> Fact:
    days = {"added": _day(row.created_at), "expires": _day(row.expires_at)}
    return Fact(
        id=row.id, text=text, authority=row.authority, topic=row.topic, project=row.project, host=row.host, **days
    )


def recall(db: Session, call: Call, wanted: Recall) -> Facts:
    """Search the memory that the user's agents share across machines. Call it before you work out how something is
    set up, built or deployed, and before you remember. Gives current facts, the best first. Trust `authority`
    "human" (the user wrote it) over "agent", and "pulled" (copied from outside, unchecked) least."""
    actor = wanted.placing(call).actor(db)
    found = Teller(db).found(search_facts(db, wanted.query, recallable(actor.project), wanted.limit), wanted.query)
    record_facts(db, actor, "recalled", [row for row, _ in found])
    return Facts(facts=[_fact(row, text) for row, text in found])


class Forgetting(Placed):
    id: FactId
    expected_text: str | None = Field(None, description="Its text. If that has changed, nothing is forgotten.")


class Forgotten(ApiModel):
    id: str
    state: State


def forget(db: Session, call: Call, wanted: Forgetting) -> Forgotten:
    """Withdraw an agent's fact that is no longer true and has no replacement. It stays in the history. If you know
    what is true now, correct it with remember. You cannot forget the user's own facts, or another project's."""
    fact = writing.forget(db, wanted.placing(call).actor(db), wanted.id, wanted.expected_text)
    return Forgotten(id=fact.id, state=fact.state)


class Since(Placed):
    after: int | None = Field(None, ge=0, lt=2**53, description="The `cursor` of an earlier reply.")
    since: Moment | None = Field(None, description="A time, in milliseconds since 1970.")
    limit: int = Field(30, ge=1, le=100)


class StoredChanges(Changes, Stored):
    pass


def memory_changes(db: Session, call: Call, wanted: Since) -> StoredChanges:
    """List the facts that were added, replaced or withdrawn, the oldest change first. Use it in a long session to
    learn what other agents and the user have changed. With no arguments it gives the latest. Pass the reply's `cursor`
    as `after` next time, and at once if `more` is true. Only a fact that is still current has its text and topic."""
    project, teller = wanted.placing(call).actor(db).project, Teller(db)
    found = changes(db, project, wanted.after, wanted.since, wanted.limit)
    for change in found.changes:
        row = db.get(FactRow, change.id) if change.text else None
        change.text = teller.text(row) if row else None
        # It may have gone because its file became private, and the topic is that file's name.
        change.topic = change.topic if change.text else ""
    return StoredChanges(**dict(found))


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
    Tool("Remember a fact", remember, Remembering, writes=True, destroys=True),
    Tool("Recall facts", recall, Recall),
    Tool("Forget a fact", forget, Forgetting, writes=True, destroys=True),
    Tool("Changes in memory", memory_changes, Since),
    Tool("Rate a fact", memory_feedback, Feedback, writes=True),
)
