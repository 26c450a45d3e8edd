"""Remembers what has been brought over, so that nothing comes twice or comes back."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.orrerium.models import ImportRow
from armillary.infra.db import Lock


def take_turn(db: Session) -> None:
    db.execute(select(func.pg_advisory_xact_lock(Lock.ORRERIUM.value)))


def key_of(*names: Any) -> str:
    """From values, not bytes, so that a file saved in another encoding gives the same keys."""
    return hashlib.blake2b(json.dumps(names, sort_keys=True).encode(), digest_size=12).hexdigest()


class Repeats:
    """Orrerium's records have no ids, and two may be identical. The second of them is another record."""

    def __init__(self) -> None:
        self._seen = Counter[str]()

    def key_of(self, *names: Any) -> str:
        key = key_of(*names)
        self._seen[key] += 1
        return f"{key}.{self._seen[key]}"


def mark_of(db: Session, kind: str, key: str) -> str | None:
    return db.scalar(select(ImportRow.mark).filter_by(kind=kind, key=key))


def set_mark(db: Session, kind: str, key: str, mark: str) -> None:
    row = insert(ImportRow).values(kind=kind, key=key, mark=mark)
    db.execute(row.on_conflict_do_update(index_elements=["kind", "key"], set_={"mark": mark}))


def enter_new(db: Session, kind: str, keys: Collection[str]) -> set[str]:
    """Enters them all, and gives those that were not there."""
    if not keys:
        return set()
    rows = [{"kind": kind, "key": key, "mark": ""} for key in keys]
    return set(db.connection().scalars(insert(ImportRow).on_conflict_do_nothing().returning(ImportRow.key), rows))
