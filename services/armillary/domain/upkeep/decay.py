"""Moves to the archive the agents' facts that had many chances to be used, and never were."""

from itertools import groupby, islice

import structlog
from sqlalchemy import Date, func, select
from sqlalchemy.orm import Session

from armillary.domain.memory import tending
from armillary.domain.memory.actors import UPKEEP
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.visibility import current
from armillary.domain.upkeep.history import Record, note_action
from armillary.domain.upkeep.marks import MARK
from armillary.domain.upkeep.models import Standing
from armillary.domain.upkeep.reach import GUARDED
from armillary.domain.whisper.models import Consultation, FactUsage
from armillary.infra.errors import ArmillaryError

IDLE_DAYS = 60
"""For a fact of no importance. One of the highest lasts three times as long."""
AT_ONCE = 100
log = structlog.get_logger()


def _unused(db: Session) -> list[tuple[str, str, str]]:
    """A day counts only if an agent looked for facts in that project, so time with nothing running ages nothing."""
    idle_since = func.greatest(Standing.since, FactUsage.last_at)
    first_day = func.timezone("UTC", func.to_timestamp(idle_since / 1_000)).cast(Date)
    chances = select(func.count()).where(Consultation.project == func.coalesce(FactRow.project, ""))
    missed = chances.where(Consultation.day > first_day).correlate(FactRow, Standing, FactUsage).scalar_subquery()
    query = select(FactRow.path, FactRow.id, FactRow.text_hash)
    query = query.join(Standing, (Standing.fact_id == FactRow.id) & (Standing.mark == MARK))
    query = query.outerjoin(FactUsage, FactUsage.fact_id == FactRow.id).where(current(), ~GUARDED)
    query = query.where(missed >= IDLE_DAYS * (1 + 2 * Standing.importance))
    return list(db.execute(query.order_by(FactRow.path, FactRow.id)))


def decay(db: Session) -> bool:
    """Archives some of one topic's. True if it did, and so there may be more."""
    for path, facts in groupby(_unused(db), lambda fact: fact[0]):
        hashes = {fact_id: text_hash for _, fact_id, text_hash in islice(facts, AT_ONCE)}
        try:
            moved = tending.archive(db, hashes)
        except ArmillaryError as refusal:
            # A file that cannot be written must not hold up the other topics.
            log.warning("unused facts were not archived", path=path, reason=str(refusal))
            continue
        if moved:
            note_action(db, UPKEEP, Record(facts={fact_id: hashes[fact_id] for fact_id in moved}))
            return True
    return False
