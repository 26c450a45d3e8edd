"""The one way to change usage rows: each change moves the buckets by the same amount."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import ColumnElement, func, select, text
from sqlalchemy.orm import Session

from armillary.domain.usage.models import BUCKET_MS, UsageRow
from armillary.domain.usage.spending import Tokens
from armillary.infra.db import Lock


class Entry(NamedTuple):
    source: str
    response_id: str
    host_id: int
    session_id: int | None
    agent_id: str | None
    place: str
    model: str
    at: int
    band: int
    input: int
    cache_read: int
    cache_write: int
    output: int
    reported_nano: int | None = None
    unlisted: bool = False

    @property
    def tokens(self) -> Tokens:
        return Tokens(self.input, self.cache_read, self.cache_write, self.output)


_KEY = ("start", "host_id", "source", "place", "model", "band", "reported")
_SUMS = ("responses", "input", "cache_read", "cache_write", "output", "reported_nano")
_UPSERT = text(f"""
    INSERT INTO usage SELECT * FROM json_populate_recordset(NULL::usage, :rows) ON CONFLICT (source, response_id)
    DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in Entry._fields[2:])}
""")
_DELETE = text("""
    DELETE FROM usage u USING json_to_recordset(:rows) AS k(source text, response_id text)
    WHERE (u.source, u.response_id) = (k.source, k.response_id)
""")
_ADD = text(f"""
    INSERT INTO usage_buckets AS b SELECT * FROM json_populate_recordset(NULL::usage_buckets, :rows)
    ON CONFLICT ({", ".join(_KEY)}) DO UPDATE SET {", ".join(f"{name} = b.{name} + excluded.{name}" for name in _SUMS)}
""")
_DROP_EMPTY = text("DELETE FROM usage_buckets WHERE start = ANY(:starts) AND responses = 0")


def lock_usage(db: Session) -> None:
    """One response may come from two hosts at once. Take this after any lock on a host, and before reading."""
    db.execute(select(func.pg_advisory_xact_lock(Lock.USAGE.value)))


def entries(db: Session, *which: ColumnElement[bool]) -> list[Entry]:
    columns = (UsageRow.__table__.c[name] for name in Entry._fields)
    return list(map(Entry._make, db.execute(select(*columns).where(*which))))


def change(db: Session, changes: Iterable[tuple[Entry | None, Entry | None]]) -> None:
    """Each is a row as it is stored and as it shall be."""
    sums = defaultdict[tuple[Any, ...], list[int]](lambda: [0] * len(_SUMS))
    kept, gone = [], []
    for old, new in changes:
        if old == new:
            continue
        if new:
            kept.append(new._asdict())
        elif old:
            gone.append({"source": old.source, "response_id": old.response_id})
        for row, sign in ((old, -1), (new, 1)):
            if row:
                where = (row.at - row.at % BUCKET_MS, row.host_id, row.source, row.place, row.model, row.band)
                total = sums[*where, row.reported_nano is not None]
                for index, amount in enumerate((1, *row.tokens, row.reported_nano or 0)):
                    total[index] += sign * amount
    buckets = [dict(zip(_KEY + _SUMS, (*key, *total), strict=True)) for key, total in sums.items()]
    for statement, rows in ((_UPSERT, kept), (_DELETE, gone), (_ADD, buckets)):
        if rows:
            db.execute(statement, {"rows": to_json(rows).decode()})
    if starts := [bucket["start"] for bucket in buckets if bucket["responses"] <= 0]:
        db.execute(_DROP_EMPTY, {"starts": starts})
