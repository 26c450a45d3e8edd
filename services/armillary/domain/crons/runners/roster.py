"""Which hosts have a runner, what each allows, and whether it is there."""

from sqlalchemy import func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.access.models import Token
from armillary.domain.crons.runners.models import RunnerRow
from armillary.domain.crons.runners.protocol import Offer
from armillary.domain.crons.runs import TOPIC
from armillary.domain.hosts.models import Host
from armillary.infra import bus

AWAY_AFTER_MS = 60_000
_NOTED_EVERY_MS = 15_000


class Runner(Offer):
    host_id: int
    host: str
    is_servers: bool
    """It takes the jobs that name no host."""
    heard_at: int | None
    """Null if it is enabled and has never been started."""
    online: bool


def _is_online(heard_at: int | None, now: int) -> bool:
    return heard_at is not None and now - heard_at < AWAY_AFTER_MS


def list_runners(db: Session, now: int) -> list[Runner]:
    """Those that are enabled on a host that is not revoked, the server's first."""
    query = select(RunnerRow, Host.name).join(Host).where(RunnerRow.offer.is_not(None))
    query = query.where(Host.id.in_(select(Token.host_id))).order_by(~RunnerRow.is_servers, func.lower(Host.name))
    return [
        Runner(
            **(row.offer or {}),
            host_id=row.host_id,
            host=name,
            is_servers=row.is_servers,
            heard_at=row.heard_at,
            online=_is_online(row.heard_at, now),
        )
        for row, name in db.execute(query)
    ]


def runner_of(db: Session, host_id: int | None, now: int) -> Runner | None:
    """With no host, the server's own."""
    runners = list_runners(db, now)
    return next((each for each in runners if (each.is_servers if host_id is None else each.host_id == host_id)), None)


def set_offer(db: Session, host_id: int, offer: Offer | None) -> RunnerRow:
    row = db.get(RunnerRow, host_id)
    if row is None:
        db.execute(insert(RunnerRow).values(host_id=host_id).on_conflict_do_nothing())
        row = db.get_one(RunnerRow, host_id)
    stored = offer.model_dump() if offer else None
    if row.offer != stored:
        row.offer = stored
        bus.announce(db, TOPIC)
    return row


def note_heard(db: Session, row: RunnerRow, now: int) -> None:
    if not _is_online(row.heard_at, now):
        bus.announce(db, TOPIC)
    if abs(now - (row.heard_at or 0)) > _NOTED_EVERY_MS:
        row.heard_at = now
        if row.is_servers:
            # It has no sender to say that it is there.
            db.execute(update(Host).where(Host.id == row.host_id).values(last_contact=now))
