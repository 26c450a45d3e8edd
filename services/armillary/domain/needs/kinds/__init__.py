"""The kinds of need, the most pressing first. A new one is a module here and a line in this list."""

from armillary.domain.needs.kind import Kind
from armillary.domain.needs.kinds import (
    approvals,
    backups,
    blocked,
    challenges,
    collisions,
    crons,
    hosts,
    services,
    turns,
)

KINDS: list[Kind] = [
    approvals.APPROVAL,
    blocked.BLOCKED,
    collisions.COLLISION,
    services.SERVICE,
    turns.FAILED,
    crons.CRON,
    backups.BACKUP,
    hosts.HOST,
    turns.FINISHED,
    challenges.CHALLENGE,
]
