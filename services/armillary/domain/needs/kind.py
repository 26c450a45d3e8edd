"""What a kind of need has to say of itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sqlalchemy.orm import Session

from armillary.domain.needs.schemas import Need

SECOND, MINUTE, HOUR = 1_000, 60_000, 3_600_000


@dataclass(frozen=True)
class Kind:
    name: str
    find: Callable[[Session, int], Iterable[Need]]
    """Its needs at that moment, the most pressing first. Each id starts with a kind's name and a colon."""
    grace: int
    """How long one stands before a notification is sent, so that what is dealt with at once makes no noise."""
    memory: int = 48 * HOUR
    """An id that comes back after this long away is a new occasion. Shorten it where ids cannot name theirs."""
