"""What stands beside a trace: the plan, what fills the context, and how to resume."""

from collections import Counter

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.files import tools
from armillary.domain.sessions.account import CallStep, calls, session_row_id
from armillary.domain.sessions.details import call_details
from armillary.domain.sessions.fold.state import MAIN
from armillary.domain.sessions.models import MessageRow, SessionRow
from armillary.domain.traces import plan
from armillary.domain.traces.details import AT_ONCE
from armillary.domain.traces.resume import resume_command
from armillary.domain.traces.schemas import ContextPart, Filling, PlanItem, TraceContext, TraceSummary
from armillary.domain.traces.wording import input_text
from armillary.domain.usage.models import UsageRow
from armillary.domain.usage.totals import latest_tokens

CHARACTERS_A_TOKEN = 4
_MOST_CALLS = 2_000
"""More cannot be in one context, so a compaction went unreported."""
_MOST_REMEMBERED = 20_000
_OF_MESSAGES: dict[str, Filling] = {"compaction": "summary", "prompt": "prompts", "reply": "replies", "notice": "other"}
_OF_TOOLS: dict[str, Filling] = {
    **dict.fromkeys(tools.READERS | tools.SEARCHERS, "reading"),
    **dict.fromkeys(tools.SHELLS, "commands"),
    **dict.fromkeys(tools.WRITERS, "edits"),
}
_lengths: dict[int, int] = {}
"""By a hash of the call with its revision, so that a live page has each payload read once."""


def _plan(db: Session, session: int, own: list[CallStep]) -> list[PlanItem]:
    written = [call for call in own if call.tool in plan.TOOLS and call.outcome in ("ok", "unknown", None)]
    replaced = max((place for place, call in enumerate(written) if call.tool in plan.WHOLE_LISTS), default=0)
    written = written[replaced:][-_MOST_CALLS:]
    details = call_details(db, session, [call.number for call in written])
    return plan.current_plan((call.tool, details[call.number]) for call in written)


def _call_lengths(db: Session, session: int, own: list[CallStep]) -> Counter[Filling]:
    if len(_lengths) > _MOST_REMEMBERED:
        _lengths.clear()
    lengths = Counter[Filling]()
    for start in range(0, len(own), AT_ONCE):
        part = {call.number: call for call in own[start : start + AT_ONCE]}
        known = {number: _lengths.get(hash((session, call))) for number, call in part.items()}
        unread = [number for number, length in known.items() if length is None]
        for number, detail in call_details(db, session, unread).items() if unread else ():
            length = len(input_text(detail.input) or "") + len(detail.output or "")
            known[number] = _lengths[hash((session, part[number]))] = length
        for number, call in part.items():
            lengths[_OF_TOOLS.get(call.tool, "other")] += known[number] or 0
    return lengths


def _context(db: Session, session: int, own: list[CallStep]) -> TraceContext:
    said = (MessageRow.session_id == session) & (MessageRow.agent == MAIN)
    compacted = db.scalar(select(func.max(MessageRow.at)).where(said, MessageRow.kind == "compaction"))
    since = compacted or 0
    lengths = _call_lengths(db, session, [call for call in own if call.at >= since][-_MOST_CALLS:])
    by_kind = select(MessageRow.kind, func.sum(func.length(MessageRow.text))).group_by(MessageRow.kind)
    for kind, length in db.execute(by_kind.where(said, MessageRow.at >= since, MessageRow.kind.in_(_OF_MESSAGES))):
        lengths[_OF_MESSAGES[kind]] += length

    answered = (UsageRow.session_id == session) & UsageRow.agent_id.is_(None) & ~UsageRow.unlisted
    is_current = (db.scalar(select(func.max(UsageRow.at)).where(answered)) or 0) > since
    latest = latest_tokens(db, session) if is_current else None
    measured = latest.prompt if latest else None
    divisor = max(CHARACTERS_A_TOKEN, lengths.total() / measured if measured else 0)
    parts = [ContextPart(name=name, tokens=int(length / divisor)) for name, length in lengths.most_common()]
    return TraceContext(compacted_at=compacted, tokens=measured, parts=[part for part in parts if part.tokens])


def trace_summary(db: Session, public_id: str) -> TraceSummary:
    session = session_row_id(db, public_id)
    identity = select(SessionRow.source, SessionRow.agent_session_id, SessionRow.cwd).where(SessionRow.id == session)
    own = [call for call in calls(db, session) if call.agent == MAIN]
    resume = resume_command(*db.execute(identity).one())
    return TraceSummary(plan=_plan(db, session, own), context=_context(db, session, own), resume=resume)
