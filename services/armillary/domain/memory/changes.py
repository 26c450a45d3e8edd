"""What has changed in memory, for an agent that wants to catch up."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.memory.models import FactRow
from armillary.domain.memory.schemas import Change, Changes
from armillary.domain.memory.terms import Authority, State
from armillary.domain.memory.visibility import current, in_reach


def changes(
    db: Session, project: str | None, after: int | None = None, since: int | None = None, limit: int = 50
) -> Changes:
    """Each fact once, the oldest change first: after a cursor or since a time, else the latest. No challenges."""
    newest = db.scalar(select(func.max(FactRow.revision))) or 0
    shown = in_reach(project), FactRow.state.not_in([State.CHALLENGE, State.DISMISSED]), FactRow.revision <= newest
    query = select(FactRow, current()).where(*shown)
    if after is None and since is None:
        rows, more = list(db.execute(query.order_by(FactRow.revision.desc()).limit(limit)))[::-1], False
    else:
        # A cursor from beyond the end belongs to an earlier database, so everything is news.
        start = after if after is not None and after <= newest else 0
        query = query.where(FactRow.revision > start, FactRow.changed_at >= (since or 0))
        rows = list(db.execute(query.order_by(FactRow.revision).limit(limit + 1)))
        rows, more = rows[:limit], len(rows) > limit
    listed = [
        Change(
            id=fact.id,
            state=State(fact.state),
            text=fact.text if in_force else None,
            authority=Authority(fact.authority),
            topic=fact.topic if fact.state != State.QUARANTINED else "",
            successor_id=fact.successor_id,
            changed_at=fact.changed_at,
        )
        for fact, in_force in rows
    ]
    return Changes(changes=listed, cursor=rows[-1][0].revision if more else newest, more=more)
