"""Who hears of a fact, and so which facts may be set beside it or stand for it."""

from sqlalchemy import and_, or_, true

from armillary.domain.memory.models import FactRow
from armillary.domain.memory.terms import Authority
from armillary.domain.memory.visibility import Condition, injectable

GUARDED = or_(FactRow.authority == Authority.HUMAN, FactRow.pinned, FactRow.promoted)
"""The person wrote it or vouched for it, so only the person may set it aside."""


def is_guarded(fact: FactRow) -> bool:
    return fact.authority == Authority.HUMAN or fact.pinned or fact.promoted


def is_everywhere(fact: FactRow) -> bool:
    return fact.promoted or (fact.authority == Authority.HUMAN and fact.project is None)


def in_project(project: str | None) -> Condition:
    return and_(FactRow.project == project, ~FactRow.promoted)


def heard_with(fact: FactRow) -> Condition:
    """Those that one session could be told together with it. Two projects may well differ."""
    return true() if is_everywhere(fact) else or_(in_project(fact.project), injectable(None))


def stands_for(fact: FactRow, other: FactRow) -> bool:
    """Whether keeping only `fact` would lose none of the other's rank, reach, pin or lifetime."""
    reaches = is_everywhere(fact) or (not is_everywhere(other) and fact.project == other.project)
    lasts = fact.expires_at is None or (other.expires_at is not None and fact.expires_at >= other.expires_at)
    ranks = Authority(fact.authority).rank >= Authority(other.authority).rank
    return reaches and lasts and ranks and fact.pinned >= other.pinned
