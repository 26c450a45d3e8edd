"""Asks the indexer to build the index again. The request is a row, so it outlives Redis and a restart."""

import time
from collections.abc import Callable

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from armillary.domain.vault.models import IndexState
from armillary.domain.vault.schemas import IndexStatus
from armillary.domain.vault.status import index_status, indexer_is_running
from armillary.infra import bus
from armillary.infra.db import transaction
from armillary.infra.errors import UnavailableError

REINDEX_TOPIC = "reindex"
POLL_SECONDS = 0.05
ABSENT_SECONDS = 20
LONGEST_SECONDS = 1800


def request_reindex(db: Session) -> int:
    """Returns the number that `reindex_completed` will reach."""
    bus.announce(db, REINDEX_TOPIC)
    asked = update(IndexState).values(reindex_requested=IndexState.reindex_requested + 1)
    return db.scalars(asked.returning(IndexState.reindex_requested)).one()


def reindex(on_progress: Callable[[IndexStatus], object] = lambda _: None) -> IndexStatus:
    """Reads every file again, accepting an empty or missing vault, and returns once the index is idle."""
    with transaction() as db:
        ticket = request_reindex(db)
    began = last_seen = time.monotonic()
    while time.monotonic() - began < LONGEST_SECONDS:
        with transaction() as db:
            completed = db.scalars(select(IndexState.reindex_completed)).one()
            status = index_status(db)
            if indexer_is_running(db):
                last_seen = time.monotonic()
        if completed >= ticket and status.state == "idle":
            return status
        if time.monotonic() - last_seen > ABSENT_SECONDS:
            raise UnavailableError("The indexer is not running. It will reindex when it starts.")
        on_progress(status)
        time.sleep(POLL_SECONDS)
    raise UnavailableError("The reindex has not ended yet. Follow it in /api/status, or read the indexer's log.")
