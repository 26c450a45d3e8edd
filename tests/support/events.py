"""Puts events straight into the database of the `database` fixture."""

from armillary.domain.hosts.models import DIRECT
from armillary.domain.sessions.events import Event, session_of
from armillary.domain.sessions.store import store_events
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction


def spooled(payloads, source="claude-code", *, reboot_at=None, began=None, step=1, host=DIRECT, repo=None):
    """Events as a companion stamps them, `step` ms apart. The monotonic clock starts again at a reboot."""
    began, events = began or now_ms() - 20_000, []
    for number, payload in enumerate(payloads):
        rebooted = reboot_at is not None and number >= reboot_at
        boot, tick = ("a", number - reboot_at) if rebooted else ("b", 10**12 + number)
        session, wall = session_of(source, payload, 0), began + number * step
        events.append(Event(host, f"{session}-{wall}", source, session, boot, tick, wall, wall, payload, repo))
    return events


def store(*batches):
    for batch in batches:
        with transaction() as db:
            store_events(db, batch)
