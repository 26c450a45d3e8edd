"""Brings new sightings into the rows of a session that has a transcript. It reads only the rows they may pair with."""

import json
from collections import defaultdict
from dataclasses import dataclass, field, fields
from itertools import count
from typing import Any, Generic

from sqlalchemy import text
from sqlalchemy.orm import Session

from armillary.domain.sessions.derive import Checkpoint
from armillary.domain.sessions.derived_rows import TABLES, UPSERTS, write
from armillary.domain.sessions.merging.pairing import S, pair_up


@dataclass
class _Group(Generic[S]):
    heard: dict[int | None, S] = field(default_factory=dict)
    written: dict[str | None, S] = field(default_factory=dict)


def _split(kind: type[S], row: dict[str, Any], sides: str | None) -> tuple[S | None, S | None]:
    if sides is None:
        return (kind(**row), None) if row["written"] is None else (None, kind(**row))
    heard, written = json.loads(sides)
    # A subagent's number may have changed since, and then only the column follows.
    return kind(**heard), kind(**{**written, "agent": row["agent"]})


def _row(heard: S | None, written: S | None) -> dict[str, Any]:
    if heard and written:
        sides = json.dumps([vars(heard), {**vars(written), "agent": 0}], ensure_ascii=False, separators=(",", ":"))
        return {**vars(written.completed_by(heard)), "sides": sides}
    return {**vars(heard or written), "sides": None}


def merge_steps(
    db: Session, session: Checkpoint, kind: type[S], heard: list[S], written: list[S], *, replayed: bool
) -> None:
    """With `replayed`, `heard` is all that the hooks have. A step keeps its number when its other half comes."""
    if not (heard or written or replayed):
        return
    table, names = TABLES[kind], [each.name for each in fields(kind)]
    which = "(pair = ANY(:pairs) OR pair IN (SELECT pair FROM {0} WHERE session_id = :id AND heard IS NOT NULL))"
    query = f"SELECT number, sides, {', '.join(names)} FROM {table} WHERE session_id = :id AND "
    query += which.format(table) if replayed else "pair = ANY(:pairs)"
    pairs = list({step.pair for step in (*heard, *written)})

    groups = defaultdict[str, _Group[S]](_Group)
    stored: dict[int, dict[str, Any]] = {}
    numbers: dict[int | str | None, int] = {}
    for number, sides, *values in db.execute(text(query), {"id": session.id, "pairs": pairs}):
        row = dict(zip(names, values, strict=True))
        one, other = _split(kind, row, sides)
        if one:
            numbers[one.heard] = number
            if not replayed:
                groups[one.pair].heard[one.heard] = one
        if other:
            numbers[other.written], groups[other.pair].written[other.written] = number, other
        stored[number] = {**row, "sides": sides}
    for step in heard:
        groups[step.pair].heard[step.heard] = step
    for step in written:
        known = groups[step.pair].written.get(step.written)
        if known is None or not known.outranks(step):
            groups[step.pair].written[step.written] = step

    last = text(f"SELECT coalesce(max(number), 0) FROM {table} WHERE session_id = :id")
    fresh, changed = count(db.execute(last, {"id": session.id}).scalar_one() + 1), []
    for group in groups.values():
        for one, other in pair_up(list(group.heard.values()), list(group.written.values())):
            row = _row(one, other)
            held = (numbers.get(row["heard"]), numbers.get(row["written"]))
            number = min((number for number in held if number in stored), default=None) or next(fresh)
            if stored.pop(number, None) != row:
                changed.append({**row, "session_id": session.id, "number": number, "revision": session.revision + 1})
    if stored:
        gone = text(f"DELETE FROM {table} WHERE session_id = :id AND number = ANY(:numbers)")
        db.execute(gone, {"id": session.id, "numbers": list(stored)})
    write(db, UPSERTS[kind], changed)
