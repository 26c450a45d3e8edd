"""How the nightly backups have gone."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.backups.models import NightlyRow


@dataclass(frozen=True)
class Backup:
    at: int
    name: str
    size: int | None
    error: str | None
    """None if it was made."""


def last_backup(db: Session, *, made: bool = False) -> Backup | None:
    """The latest nightly attempt that has ended, or with `made` the latest that succeeded."""
    ended = select(NightlyRow).where((NightlyRow.size if made else NightlyRow.ended_at).is_not(None))
    row = db.scalar(ended.order_by(NightlyRow.started_at.desc()).limit(1))
    return Backup(row.started_at, row.name, row.size, row.error) if row else None
