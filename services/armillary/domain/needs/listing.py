"""Gathers the needs of every kind, and keeps what the person has dismissed."""

from collections.abc import Collection

from sqlalchemy import delete, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.needs.kinds import KINDS
from armillary.domain.needs.models import Mark
from armillary.domain.needs.schemas import Need, NeedList
from armillary.infra.bus import announce
from armillary.infra.clock import now_ms

TOPIC = "needs"
MAX_LISTED = 200


def gather(db: Session, now: int) -> list[Need]:
    """Ranked, with the dismissed ones. Of two with one id, the more pressing stands for the occasion."""
    needs: dict[str, Need] = {}
    for kind in KINDS:
        for need in kind.find(db, now):
            needs.setdefault(need.id, need)
    return list(needs.values())


def list_needs(db: Session) -> NeedList:
    needs = gather(db, now_ms())
    marks = select(Mark.id).where(Mark.id.in_([need.id for need in needs]), Mark.dismissed_at.is_not(None))
    dismissed = set(db.scalars(marks)) if needs else set()
    standing = [need for need in needs if need.id not in dismissed]
    return NeedList(needs=standing[:MAX_LISTED], total=len(standing))


def dismiss(db: Session, ids: Collection[str]) -> None:
    """An id that is not in the list is passed over, so nothing is dismissed before it has happened."""
    now = now_ms()
    present = sorted({need.id for need in gather(db, now)}.intersection(ids))
    if present:
        marks = insert(Mark).values([{"id": need_id, "noticed_at": now, "dismissed_at": now} for need_id in present])
        db.execute(marks.on_conflict_do_update(index_elements=[Mark.id], set_={"dismissed_at": now}))
        announce(db, TOPIC)


def keep_marks(db: Session, needs: list[Need], now: int) -> None:
    """Notes when each need was first seen and when it went, and forgets it once its kind's memory has passed."""
    present = {need.id for need in needs}
    marked = set(db.scalars(select(Mark.id).where(Mark.gone_at.is_(None))))
    if come := sorted(present - marked):
        marks = insert(Mark).values([{"id": need_id, "noticed_at": now} for need_id in come[:10_000]])
        db.execute(marks.on_conflict_do_update(index_elements=[Mark.id], set_={"gone_at": None}))
    if gone := marked - present:
        db.execute(update(Mark).where(Mark.id.in_(gone)).values(gone_at=now))
    for kind in KINDS:
        db.execute(delete(Mark).where(Mark.gone_at < now - kind.memory, Mark.id.startswith(f"{kind.name}:")))
