"""Tells each notification address of each need, once.

A notice is claimed before it is sent and marked only after, with no transaction open between. The claim lasts longer
than a sending can, so two schedulers never both send, and one that dies leaves a notice to be tried again.
"""

import threading
from dataclasses import dataclass

import structlog
from sqlalchemy import BigInteger, func, literal, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.needs import targets
from armillary.domain.needs.kind import MINUTE
from armillary.domain.needs.kinds import KINDS
from armillary.domain.needs.listing import gather, keep_marks
from armillary.domain.needs.models import Mark, Notice
from armillary.domain.needs.schemas import Need
from armillary.infra.clock import now_ms
from armillary.infra.db import Lock, after_commit, transaction
from armillary.infra.settings import get_settings

log = structlog.get_logger()
MAX_ATTEMPTS = 6
FIRST_RETRY = MINUTE
MAX_APART = 3
"""More needs than this at once go as one message."""
_NAMED_IN_A_DIGEST = 8
_sending = threading.Lock()


@dataclass(frozen=True)
class Message:
    need_ids: list[str]
    title: str
    body: str


def _line(need: Need) -> str:
    return f"{need.title} on {need.host}" if need.host else need.title


def _messages(needs: list[Need]) -> list[Message]:
    """They pass through other people's servers, so they hold no prompt, command or error text."""
    settings = get_settings()
    base = settings.public_url or settings.local_url
    if len(needs) <= MAX_APART:
        return [Message([need.id], _line(need), f"{base}/{need.link}") for need in needs]
    lines = [*map(_line, needs[:_NAMED_IN_A_DIGEST]), f"{base}/#/needs"]
    return [Message([need.id for need in needs], f"{len(needs)} things need you", "\n".join(lines))]


def _claim(db: Session, target: str, needs: list[Need], now: int) -> list[Need]:
    unsent = Notice.sent_at.is_(None) & (Notice.retry_at <= now) & (Notice.attempts < MAX_ATTEMPTS)
    ids = {need.id for need in needs}
    ids -= set(db.scalars(select(Notice.need_id).where(Notice.target == target, Notice.need_id.in_(ids), ~unsent)))
    if not ids:
        return []
    first = {"target": target, "attempts": 1, "retry_at": now + FIRST_RETRY}
    later = literal(now, BigInteger) + FIRST_RETRY * func.power(2, Notice.attempts)
    again = {"attempts": Notice.attempts + 1, "retry_at": later}
    claim = insert(Notice).values([{"need_id": need_id, **first} for need_id in sorted(ids)[:10_000]])
    claim = claim.on_conflict_do_update(index_elements=[Notice.need_id, Notice.target], set_=again, where=unsent)
    claimed = set(db.scalars(claim.returning(Notice.need_id)))
    return [need for need in needs if need.id in claimed]


def _tell(target: targets.Target, needs: list[Need]) -> None:
    with transaction() as db:
        claimed = _claim(db, target.digest, needs, now_ms())
    for message in _messages(claimed):
        if not targets.send(target, message.title, message.body):
            log.warning("a notification was not delivered", address=target.number)
            return
        with transaction() as db:
            sent = update(Notice).where(Notice.target == target.digest, Notice.need_id.in_(message.need_ids))
            db.execute(sent.values(sent_at=now_ms()))


def _tell_all(needs: list[Need]) -> None:
    # An address that hangs may take one of the scheduler's threads, and never all.
    if _sending.acquire(blocking=False):
        try:
            for target in targets.configured():
                _tell(target, needs)
        finally:
            _sending.release()


def _ripe(db: Session, needs: list[Need], now: int) -> list[Need]:
    graces = {kind.name: kind.grace for kind in KINDS if kind.name not in get_settings().notify_except}
    standing = select(Mark.id, Mark.noticed_at).where(Mark.gone_at.is_(None), Mark.dismissed_at.is_(None))
    ages = {need_id: now - noticed_at for need_id, noticed_at in db.execute(standing)}
    return [
        need for need in needs if not need.demo and need.kind in graces and ages.get(need.id, -1) >= graces[need.kind]
    ]


def watch_needs(db: Session) -> None:
    if not db.scalar(select(func.pg_try_advisory_xact_lock(Lock.NEEDS.value))):
        return
    now = now_ms()
    needs = gather(db, now)
    keep_marks(db, needs, now)
    if targets.configured() and (ripe := _ripe(db, needs, now)):
        after_commit(db, lambda: _tell_all(ripe))
