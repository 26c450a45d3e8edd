"""Orrerium knew no hosts. What comes from it belongs to one that stands in for them, and can run nothing."""

from itertools import count

from sqlalchemy import Integer, ScalarSelect, cast, select
from sqlalchemy.orm import Session

from armillary.domain.hosts.models import Host
from armillary.domain.hosts.roster import TOPIC
from armillary.domain.orrerium.ledger import set_mark
from armillary.domain.orrerium.models import ImportRow
from armillary.infra import bus

NAME = "orrerium"
_ITS_ID = select(cast(ImportRow.mark, Integer)).filter_by(kind="host", key="").scalar_subquery()
STAND_IN: ScalarSelect[int] = (
    select(Host.id).where(Host.id == _ITS_ID, Host.last_token_digest.is_(None)).correlate(None).scalar_subquery()
)
"""Its id. Null if there is none, or a machine has joined under its name and made it a real host."""


def imported_host(db: Session, now: int) -> Host:
    """Hold `take_turn`."""
    if host := db.scalar(select(Host).where(Host.id == _ITS_ID)):
        return host
    taken = set(db.scalars(select(Host.name)))
    # As one that has joined, it is never removed, which would take the history along.
    host = Host(name=next(name for n in count(1) if (name := NAME if n == 1 else f"{NAME}-{n}") not in taken))
    host.joined_at = now
    db.add(host)
    db.flush()
    set_mark(db, "host", "", str(host.id))
    bus.announce(db, TOPIC)
    return host


def is_stand_in(db: Session, host_id: int | None) -> bool:
    return host_id is not None and db.scalar(select(STAND_IN)) == host_id
