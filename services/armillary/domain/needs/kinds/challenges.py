"""Challenges to facts that wait to be settled: one line for each session, so a misled one cannot flood the list."""

from collections.abc import Iterator

from sqlalchemy import distinct, func, select
from sqlalchemy.orm import Session

from armillary.domain.memory.models import FactRow
from armillary.domain.memory.terms import State
from armillary.domain.memory.wording import text_hash
from armillary.domain.needs.kind import MINUTE, Kind
from armillary.domain.needs.schemas import Need

MAX_LINES = 20


def _find(db: Session, _now: int) -> Iterator[Need]:
    latest = func.max(FactRow.changed_at)
    groups = db.execute(
        select(FactRow.host, FactRow.session, func.count(), func.array_agg(distinct(FactRow.topic)), latest)
        .where(FactRow.state == State.CHALLENGE)
        .group_by(FactRow.host, FactRow.session)
        .order_by(latest.desc(), FactRow.host, FactRow.session)
        .limit(MAX_LINES)
    )
    for host, session, count, topics, since in groups:
        yield Need(
            id=f"challenge:{text_hash(f'{host} {session}')}",
            kind="challenge",
            title=f"An agent challenges {'a fact' if count == 1 else f'{count:,} facts'}",
            detail=f"In {', '.join(sorted(topics)[:5])}",
            host=host,
            link="#/memory/challenges",
            since=since,
        )


CHALLENGE = Kind("challenge", _find, grace=10 * MINUTE, memory=MINUTE)
