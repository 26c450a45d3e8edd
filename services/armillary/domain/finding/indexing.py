"""Keeps the terms equal to the sessions' steps, away from the path that hooks take."""

import json
import time

from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from armillary.domain.search.words import count_terms
from armillary.domain.sessions import changes
from armillary.domain.sessions.models import SessionRow
from armillary.infra.db import Lock

FOLLOWER = "finding"
SECONDS_AT_ONCE = 1
MAX_TERMS = 5_000

# A row that is being deleted is skipped, not waited for: if it is derived again, it comes back as a change.
_CHANGED = {
    "message": "SELECT number, at, text FROM messages WHERE kind <> 'reasoning' AND",
    "call": "SELECT number, started_at, tool || ' ' || detail FROM tool_calls WHERE",
}
_SINCE = "session_id = :session AND revision > :since FOR KEY SHARE SKIP LOCKED"
_UPSERT = """
    INSERT INTO step_terms (session_id, {column}, at, terms)
    SELECT :session, number, at, array_to_tsvector(terms)
    FROM json_to_recordset(:rows) AS step(number integer, at bigint, terms text[])
    ON CONFLICT (session_id, {column}) DO UPDATE SET at = excluded.at, terms = excluded.terms
    WHERE (step_terms.at, step_terms.terms) <> (excluded.at, excluded.terms)
"""


def _index(db: Session, change: changes.Change) -> None:
    for column, changed in _CHANGED.items():
        steps = db.execute(text(f"{changed} {_SINCE}"), {"session": change.session, "since": change.since})
        rows = [
            {"number": number, "at": at, "terms": list(count_terms(said))[:MAX_TERMS]} for number, at, said in steps
        ]
        if rows:
            db.execute(text(_UPSERT.format(column=column)), {"session": change.session, "rows": json.dumps(rows)})
    changes.mark_done(db, FOLLOWER, change)


def index_sessions(db: Session) -> None:
    """The latest first, for about a second. Does nothing while another is at it."""
    if not db.scalar(select(func.pg_try_advisory_xact_lock(Lock.FINDING.value))):
        return
    deadline = time.monotonic() + SECONDS_AT_ONCE
    for change in changes.due(db, FOLLOWER, limit=500):
        kept = select(SessionRow.id).where(SessionRow.id == change.session)
        if db.scalar(kept.with_for_update(read=True, key_share=True, skip_locked=True)):
            _index(db, change)
        if time.monotonic() > deadline:
            return
