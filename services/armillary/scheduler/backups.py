"""The nightly backup, on a thread of its own, so that however long it takes no tick is late."""

import time
from typing import NoReturn

import structlog

from armillary.domain.backups.nightly import back_up_if_due
from armillary.infra.clock import now_ms
from armillary.infra.db import OUTAGES

log = structlog.get_logger()
POLL_SECONDS = 60


def back_up_nightly() -> NoReturn:
    while True:
        time.sleep(POLL_SECONDS)
        try:
            back_up_if_due(now_ms())
        except OUTAGES:
            continue
        except Exception:
            log.exception("the nightly backup could not be seen to")
