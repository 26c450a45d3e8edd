"""A host that fell silent in the middle of work.

Silence alone is no fault. A sender reports for two minutes after the last event and then leaves, so a host that was
heard that long after its sessions is resting, or running one long command. One that was not has been cut off.
"""

from collections.abc import Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.access.models import Token
from armillary.domain.health.services import service_health
from armillary.domain.hosts.models import Host
from armillary.domain.needs.kind import MINUTE, SECOND, Kind
from armillary.domain.needs.schemas import Need
from armillary.domain.sessions.fold.view import UNATTENDED_AFTER
from armillary.domain.sessions.models import SessionRow
from armillary_companion.sending.background import IDLE_SECONDS

SILENT_AFTER = 5 * MINUTE
_SIGN_OFF = (IDLE_SECONDS - 15) * SECOND


def _find(db: Session, now: int) -> Iterator[Need]:
    cut_off = db.execute(
        select(Host.id, Host.name, Host.last_contact, func.count())
        .join(Token, Token.host_id == Host.id)
        .join(SessionRow, SessionRow.host_id == Host.id)
        .where(~Host.demo, Host.last_contact.between(now - UNATTENDED_AFTER, now - SILENT_AFTER))
        .where(SessionRow.listed_until >= now, SessionRow.phase == "working")
        .where(SessionRow.last_seen > Host.last_contact - _SIGN_OFF)
        .group_by(Host.id)
        .order_by(Host.last_contact.desc(), Host.id)
    ).all()
    # With ingest down, every host is silent, and none is to blame.
    if cut_off and any(service.name == "ingest" and service.healthy for service in service_health(db)):
        for host_id, name, last_contact, working in cut_off:
            yield Need(
                id=f"host:{host_id}:{last_contact}",
                kind="host",
                title=f"{name} has gone silent",
                detail=f"{working} sessions were at work." if working > 1 else "A session was at work.",
                link="#/hosts",
                since=last_contact,
            )


HOST = Kind("host", _find, grace=MINUTE)
