"""Events, sessions, crons and conversations, one JSON object on each line. Its `type` says which."""

import json
from collections.abc import Callable, Collection, Iterator
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from armillary.domain.ask.models import ConversationRow, ExchangeRow
from armillary.domain.ask.schemas import ConversationHead, Details
from armillary.domain.crons.history import find_runs
from armillary.domain.crons.listing import export_jobs
from armillary.domain.crons.models import RunRow
from armillary.domain.hosts.models import Host
from armillary.domain.prices.schemas import Usage
from armillary.domain.sessions.board import cards
from armillary.domain.sessions.models import EventRow, SessionRow
from armillary.domain.usage.totals import session_total
from armillary.infra.clock import now_ms
from armillary.infra.schema import iso_now

VERSION = 1
_AT_ONCE = 200
Record = dict[str, Any]


def _events(db: Session) -> Iterator[Record]:
    columns = (EventRow.event_id, EventRow.at, EventRow.payload, SessionRow.public_id, SessionRow.source, Host.name)
    query = select(*columns).join(SessionRow, SessionRow.id == EventRow.session_id).join(Host)
    query = query.where(~Host.demo).order_by(EventRow.id).execution_options(yield_per=_AT_ONCE)
    for event_id, at, payload, session, source, host in db.execute(query):
        origin = {"host": host, "source": source, "sessionId": session}
        yield {"type": "event", "id": event_id, "at": at, **origin, "payload": payload}


def _sessions(db: Session) -> Iterator[Record]:
    query = select(SessionRow.public_id, SessionRow.id).join(Host).where(~Host.demo, SessionRow.started_at.is_not(None))
    for page in db.execute(query.order_by(SessionRow.id).execution_options(yield_per=_AT_ONCE)).partitions():
        ids = {row.public_id: row.id for row in page}
        for card in sorted(cards(db, SessionRow.id.in_(ids.values()), now_ms()), key=lambda card: ids[card.session_id]):
            total = session_total(db, ids[card.session_id])
            cost = {"costUsd": total.cost_usd, "costComplete": total.complete}
            yield {
                "type": "session",
                **card.model_dump(),
                "usage": Usage(**total.tokens._asdict()).model_dump(),
                **cost,
            }


def _crons(db: Session) -> Iterator[Record]:
    for job in export_jobs(db).jobs:
        yield {"type": "job", **job.model_dump()}
    query = select(RunRow).options(undefer(RunRow.output)).where(~RunRow.demo).order_by(RunRow.id)
    for page in db.scalars(query.execution_options(yield_per=_AT_ONCE)).partitions():
        views = {view.id: view for view in find_runs(db, RunRow.id.in_([run.id for run in page]))}
        for run in page:
            view = views[run.id].model_dump(exclude={"output_tail"})
            yield {"type": "run", **view, "prompt": run.task.prompt, "output": run.output}


def _conversations(db: Session) -> Iterator[Record]:
    query = select(ConversationRow).order_by(ConversationRow.started_at, ConversationRow.id)
    for row in db.scalars(query.execution_options(yield_per=_AT_ONCE)):
        turns: list[Record] = []
        for said in db.scalars(select(ExchangeRow).filter_by(conversation_id=row.id).order_by(ExchangeRow.position)):
            turns.append({"role": "user", "content": said.question})
            turns.append({"role": "assistant", "content": said.answer, "details": Details(**said.details).model_dump()})
        head = ConversationHead.model_validate(row, from_attributes=True)
        yield {"type": "conversation", **head.model_dump(), "turns": turns}


_KINDS: dict[str, Callable[[Session], Iterator[Record]]] = {
    "events": _events,
    "sessions": _sessions,
    "crons": _crons,
    "conversations": _conversations,
}


def _line(record: Record) -> bytes:
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    # Some readers end a line at these.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return f"{text}\n".encode(errors="backslashreplace")


def export_lines(db: Session, kinds: Collection[str]) -> Iterator[bytes]:
    """Needs a snapshot. The demo's rows are left out."""
    yield _line({"type": "export", "version": VERSION, "exportedAt": iso_now()})
    for kind, records in _KINDS.items():
        if kind in kinds:
            yield from map(_line, records(db))
