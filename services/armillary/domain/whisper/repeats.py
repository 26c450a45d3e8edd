"""What a session has been told already, and still has in its context."""

from collections.abc import Collection

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.memory.actors import Actor
from armillary.domain.sessions.models import EventRow, MessageRow, SessionRow
from armillary.domain.whisper.models import UseRow
from armillary.infra.db import Lock

SMALL_EVENT = 1_500
"""In stored bytes. Asking for the size does not unpack a large payload, as reading a field would."""


def still_known(db: Session, actor: Actor, subjects: Collection[str]) -> set[tuple[str, str]]:
    """Of these subjects, with the marks of their texts. Until the commit, no other whisper to the session passes."""
    if actor.session is None or not subjects:
        return set()
    db.execute(select(func.pg_advisory_xact_lock(Lock.WHISPER.value, func.hashtext(actor.session))))
    given = db.execute(
        select(UseRow.subject, UseRow.mark, UseRow.at)
        .filter_by(host_id=actor.host_id, session=actor.session)
        .where(UseRow.how.in_(("whispered", "briefed")), UseRow.subject.in_(subjects))
    ).all()
    emptied = _last_emptied(db, actor, min(at for *_, at in given)) if given else 0
    return {(subject, mark) for subject, mark, at in given if mark and at >= emptied}


def _last_emptied(db: Session, actor: Actor, since: int) -> int:
    """When its context was last compacted or cleared, by its hooks or its transcript. 0 if not after `since`."""
    own = select(SessionRow.id).filter_by(host_id=actor.host_id, agent_session_id=actor.session)
    compacted = select(func.max(MessageRow.at)).where(
        MessageRow.session_id.in_(own), MessageRow.agent == 0, MessageRow.kind == "compaction", MessageRow.at > since
    )
    restarted = select(func.max(EventRow.at)).where(
        EventRow.session_id.in_(own),
        EventRow.at > since,
        func.pg_column_size(EventRow.payload) < SMALL_EVENT,
        EventRow.payload["hook_event_name"].astext == "SessionStart",
        EventRow.payload["source"].astext.in_(("compact", "clear")),
    )
    return db.scalar(select(func.greatest(compacted.scalar_subquery(), restarted.scalar_subquery()))) or 0
