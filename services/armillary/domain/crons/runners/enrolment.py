"""The server's own runner is a host like any other, whose token the server makes for it."""

from importlib.metadata import version
from itertools import count
from pathlib import Path
from platform import python_version

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from armillary.domain.access.models import Token
from armillary.domain.access.scopes import Scope
from armillary.domain.access.tokens import create_token, digest
from armillary.domain.crons.runners.models import RunnerRow
from armillary.domain.crons.runners.protocol import Offer
from armillary.domain.crons.runners.roster import set_offer
from armillary.domain.hosts.models import Host
from armillary.domain.hosts.protocol import Joined, Report
from armillary.domain.hosts.roster import TOPIC
from armillary.infra import bus
from armillary.infra.clock import now_ms
from armillary.infra.db import Lock

NAME = "server"


def _new_host(db: Session) -> Host:
    taken = set(db.scalars(select(Host.name)))
    host = Host(name=next(name for n in count(1) if (name := NAME if n == 1 else f"{NAME}-{n}") not in taken))
    db.add(host)
    db.flush()
    db.add(RunnerRow(host_id=host.id, is_servers=True))
    return host


def enrol(db: Session, token: str | None, home: Path, offer: Offer) -> Joined:
    """`token` is the one that it had, which it keeps if that still works."""
    db.execute(select(func.pg_advisory_xact_lock(Lock.CRONS.value)))
    host = db.scalar(select(Host).join(RunnerRow).where(RunnerRow.is_servers)) or _new_host(db)
    its = Token.host_id == host.id
    if not (token and db.scalar(select(Token.id).where(its, Token.digest == digest(token)))):
        db.execute(delete(Token).where(its))
        token = create_token(db, host.name, Scope.HOST, host_id=host.id)
    host.joined_at, host.home = host.joined_at or now_ms(), home.as_posix()
    host.report = Report(companion=version("armillary"), python=python_version()).model_dump(exclude={"home"})
    set_offer(db, host.id, offer)
    bus.announce(db, TOPIC)
    return Joined(token=token, name=host.name)


def withdraw(db: Session) -> None:
    """The server has no runner any more. Its host stays, with its history."""
    if host_id := db.scalar(select(RunnerRow.host_id).where(RunnerRow.is_servers)):
        set_offer(db, host_id, None)
