"""Which facts may be shown to whom, as conditions on `FactRow`."""

from sqlalchemy import ColumnElement, and_, false, or_, true

from armillary.domain.memory.models import FactRow
from armillary.domain.memory.terms import Authority, State
from armillary.infra.clock import now_ms

Condition = ColumnElement[bool]


def current() -> Condition:
    """Neither ended, disputed, held back nor expired."""
    return and_(FactRow.state == State.CURRENT, or_(FactRow.expires_at.is_(None), FactRow.expires_at > now_ms()))


def injectable(project: str | None) -> Condition:
    """What a session in that project may be told unasked. An agent's fact with no project needs promoting first."""
    everywhere = or_(FactRow.promoted, and_(FactRow.authority == Authority.HUMAN, FactRow.project.is_(None)))
    here = FactRow.project == project if project else false()
    return and_(current(), FactRow.authority != Authority.PULLED, or_(everywhere, here))


def in_reach(project: str | None) -> Condition:
    """Not another project's, in whatever state. A caller that is in no project reaches them all."""
    return or_(FactRow.promoted, FactRow.project.is_(None), FactRow.project == project) if project else true()


def recallable(project: str | None) -> Condition:
    """What an agent gets when it asks, pulled facts included."""
    return and_(current(), in_reach(project))
