"""A session as one ordered list of steps, the same whether hooks, transcripts or both told of it."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.sessions.models import MessageRow, SessionRow, ToolCallRow
from armillary.domain.sessions.signals import MessageKind, Outcome
from armillary.infra.errors import NotFoundError


class CallStep(NamedTuple):
    at: int
    seq: int
    number: int
    agent: int
    """`subagents.number`, or 0 for the main agent."""
    revision: int
    call_id: str | None
    tool: str
    """As the client's hooks name it."""
    detail: str
    spawns: bool
    """If so, the subagent's row has this call's number as its `spawn`."""
    ended_at: int | None
    outcome: Outcome | None
    exit_code: int | None
    added: int | None
    removed: int | None


class MessageStep(NamedTuple):
    at: int
    seq: int
    number: int
    """Calls and messages are numbered apart."""
    agent: int
    revision: int
    kind: MessageKind
    text: str
    is_cut: bool


def session_row_id(db: Session, public_id: str) -> int:
    found = db.scalar(
        select(SessionRow.id).where(SessionRow.public_id == public_id, SessionRow.started_at.is_not(None))
    )
    if found is None:
        raise NotFoundError(f"There is no session {public_id}.")
    return found


def calls(db: Session, session: int, *, since: int = 0) -> list[CallStep]:
    """In order. With `since`, only those that changed after that revision."""
    columns = (ToolCallRow.started_at, *(ToolCallRow.__table__.c[name] for name in CallStep._fields[1:]))
    query = select(*columns).where(ToolCallRow.session_id == session, ToolCallRow.revision > since)
    return sorted(map(CallStep._make, db.execute(query)), key=lambda step: step[:3])


def messages(
    db: Session, session: int, *, since: int = 0, limit: int | None = None, numbers: Collection[int] | None = None
) -> list[MessageStep]:
    """In order, each cut to `limit` characters if that is given."""
    row = MessageRow
    text = row.text if limit is None else func.left(row.text, limit + 1)
    query = select(row.at, row.seq, row.number, row.agent, row.revision, row.kind, text)
    query = query.where(row.session_id == session, row.revision > since)
    found = db.execute(query if numbers is None else query.where(row.number.in_(numbers)))
    return sorted(
        MessageStep._make((*rest, said[:limit], limit is not None and len(said) > limit)) for *rest, said in found
    )


def account(db: Session, session: int, *, limit: int | None = 2_000) -> list[CallStep | MessageStep]:
    """Reads no payload. A turn runs from a `prompt` or `notice` of the main agent to the next."""
    steps: list[CallStep | MessageStep] = [*messages(db, session, limit=limit), *calls(db, session)]
    return sorted(steps, key=lambda step: (step.at, step.seq))
