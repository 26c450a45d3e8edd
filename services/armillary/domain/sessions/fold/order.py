"""The order of a session's events, which must not depend on the order in which they arrived."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Stamp:
    """Where an event stands on its host's clocks."""

    boot: str
    """Empty for a direct post."""
    tick: int
    """Monotonic nanoseconds within that boot. For a direct post, its own time or its arrival."""
    wall: int
    tie: str
    """Settles equal ticks."""


@dataclass
class Position:
    """How far a fold has come."""

    boots: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The tick and wall time of each boot's first event. Boots have only their wall clocks to be ordered by."""
    last: Stamp | None = None

    def including(self, stamps: Iterable[Stamp]) -> "Position":
        boots = dict(self.boots)
        for stamp in stamps:
            first = (stamp.tick, stamp.wall)
            boots[stamp.boot] = min(first, boots.get(stamp.boot, first))
        return Position(boots, self.last)

    def key(self, stamp: Stamp) -> tuple[int, str, int, str]:
        return self.boots[stamp.boot][1], stamp.boot, stamp.tick, stamp.tie

    def continues_with(self, stamps: list[Stamp]) -> bool:
        """Whether all of `stamps` come after what has been folded, and leave its order as it was."""
        if self.last is None:
            return True
        after = self.including(stamps)
        unmoved = all(after.boots[boot] == first for boot, first in self.boots.items())
        return unmoved and all(after.key(stamp) > after.key(self.last) for stamp in stamps)
