"""The scheduler's step: it writes what the indexer, which only reads, has found to be due."""

import structlog
from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from armillary.domain.memory import journal, quarantine, saving
from armillary.domain.memory.deciding import deciding
from armillary.domain.memory.models import FactRow, UnseenRow, WordingRow
from armillary.domain.memory.terms import State
from armillary.infra.clock import now_ms
from armillary.infra.errors import ArmillaryError
from armillary.infra.settings import get_settings

log = structlog.get_logger()
KEEP_REMOVED_MS = 30 * 86_400_000


def mend_memory(db: Session) -> None:
    stale = (FactRow.state == State.REMOVED) & (FactRow.changed_at < now_ms() - KEEP_REMOVED_MS)
    due = exists().where(UnseenRow.overwritten) | exists().where(~WordingRow.journalled) | exists().where(stale)

    def mend() -> None:
        db.connection().execute(delete(FactRow).where(stale))
        if quarantine.has_strays(db, active := quarantine.rules()):
            quarantine.enforce(db, active)
        journal.save(db, get_settings().memory_folder)

    try:
        if db.scalar(select(due)) or quarantine.has_strays(db, quarantine.rules()):
            deciding(db, mend)
    except (ArmillaryError, OSError, saving.MovedError) as error:
        # The overview shows what is wrong with the folder, and the next tick tries again.
        log.debug("memory not mended", reason=str(error))
