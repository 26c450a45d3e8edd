"""All that is stored of chosen entries, and finding text in it."""

import re
from collections.abc import Iterator, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.sessions.account import messages, session_row_id
from armillary.domain.sessions.details import call_details
from armillary.domain.sessions.models import SessionRow, ToolCallRow
from armillary.domain.traces.entries import in_reading_order, list_entries
from armillary.domain.traces.replies import reply_html
from armillary.domain.traces.schemas import TraceDetail, TraceDetails, TraceMatches
from armillary.domain.traces.wording import step_detail

KEY = r"^[acm][0-9]{1,9}$"
AT_ONCE = 200


def read_details(
    db: Session, session: int, cwd: str | None, keys: Sequence[str], *, render: bool = False
) -> dict[str, TraceDetail]:
    """A key that names nothing is left out."""
    calls, said = ([int(key[1:]) for key in keys if key[0] == letter] for letter in "cm")
    found = {}
    for message in messages(db, session, numbers=said) if said else ():
        key, html = f"m{message.number}", reply_html(message.text) if render and message.kind == "reply" else None
        found[key] = TraceDetail(key=key, text=message.text, html=html)
    if calls:
        named = select(ToolCallRow.number, ToolCallRow.tool).where(ToolCallRow.session_id == session)
        details = call_details(db, session, calls)
        for number, tool in db.execute(named.where(ToolCallRow.number.in_(calls))):
            found[f"c{number}"] = step_detail(f"c{number}", tool, details[number], cwd)
    return found


def entry_details(db: Session, public_id: str, keys: Sequence[str]) -> TraceDetails:
    session = session_row_id(db, public_id)
    cwd = db.scalar(select(SessionRow.cwd).where(SessionRow.id == session))
    return TraceDetails(details=list(read_details(db, session, cwd, keys, render=True).values()))


def _texts(detail: TraceDetail | None) -> Iterator[str]:
    if detail:
        yield from filter(None, (detail.text, detail.input, detail.output))
        yield from ("\n".join((diff.path, *diff.lines)) for diff in detail.diffs)


def find(db: Session, public_id: str, text: str) -> TraceMatches:
    """The entries that hold `text`, in any case."""
    session, cwd, entries = list_entries(db, public_id)
    ordered, sought = [entry for _, entry in in_reading_order(entries)], re.compile(re.escape(text), re.IGNORECASE)
    keys = []
    for start in range(0, len(ordered), AT_ONCE):
        part = ordered[start : start + AT_ONCE]
        details = read_details(db, session, cwd, [entry["key"] for entry in part])
        for entry in part:
            if any(map(sought.search, (entry["title"], *_texts(details.get(entry["key"]))))):
                keys.append(entry["key"])
    return TraceMatches(keys=keys)
