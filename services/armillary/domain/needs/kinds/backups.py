"""The nightly backup has failed, until one succeeds."""

from sqlalchemy.orm import Session

from armillary.domain.backups.history import last_backup
from armillary.domain.needs.kind import HOUR, MINUTE, Kind
from armillary.domain.needs.schemas import Need
from armillary.infra.settings import get_settings


def _find(db: Session, _now: int) -> list[Need]:
    last = last_backup(db) if get_settings().backups_kept else None
    if last is None or last.error is None:
        return []
    # It is tried every hour, and each day is one occasion.
    need_id, detail = f"backup:{last.at // (24 * HOUR)}", last.error.replace("`", "")
    title = "The nightly backup failed"
    return [Need(id=need_id, kind="backup", title=title, detail=detail, link="#/status", since=last.at)]


BACKUP = Kind("backup", _find, grace=5 * MINUTE)
