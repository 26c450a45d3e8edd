"""Which of the hooks' sightings and the transcripts' are of the same step. It depends only on the two sets."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from typing import TypeVar

from armillary.domain.sessions.merging.sightings import Sighting

S = TypeVar("S", bound=Sighting)
_ALIKE_WITHIN = 60_000
_UNLIKE_WITHIN = 5_000
_NEIGHBOURS = 4

_MARKS: tuple[Callable[[Sighting], Hashable | None], ...] = (
    lambda step: step.shared_id,
    lambda step: step.turn and (step.turn, step.likeness),
    lambda step: step.turn,
)


def _may_be(heard: Sighting, written: Sighting) -> bool:
    return heard.shared_id is None or written.shared_id in (None, heard.shared_id)


def _by_marks(heard: list[S], written: list[S], found: dict[int, int]) -> None:
    for mark in _MARKS:
        taken, waiting = set(found.values()), defaultdict[Hashable, deque[int]](deque)
        for index, step in enumerate(written):
            if index not in taken and (key := mark(step)):
                waiting[key].append(index)
        for index, step in enumerate(heard):
            if index not in found and (queue := waiting.get(mark(step))):
                other = next((other for other in queue if _may_be(step, written[other])), None)
                if other is not None:
                    queue.remove(other)
                    found[index] = other


def _is_near(heard: Sighting, written: Sighting) -> bool:
    """A call's hook may come at any time until the call ends, since it waits for those before it."""
    slack = _ALIKE_WITHIN if heard.likeness == written.likeness else _UNLIKE_WITHIN
    after = heard.clock - written.clock
    return -slack <= after and (written.duration is None or after <= written.duration + slack)


def _by_time(heard: list[S], written: list[S], found: dict[int, int]) -> None:
    taken, clocks, offers = set(found.values()), [step.clock for step in written], []
    for index, step in enumerate(heard):
        middle = bisect_left(clocks, step.clock)
        for other in range(max(0, middle - _NEIGHBOURS), min(len(written), middle + _NEIGHBOURS)):
            mate = written[other]
            if not (step.turn and mate.turn) and _may_be(step, mate) and _is_near(step, mate):
                offers.append((step.likeness != mate.likeness, abs(step.clock - mate.clock), index, other))
    for *_, index, other in sorted(offers):
        if index not in found and other not in taken:
            found[index] = other
            taken.add(other)


def pair_up(heard: list[S], written: list[S]) -> list[tuple[S | None, S | None]]:
    """Of sightings that share a `pair`: by id, else in order within a turn, else the nearest in time."""
    heard = sorted(heard, key=lambda step: step.heard or 0)
    written = sorted(written, key=lambda step: (step.clock, step.seq, step.written or ""))
    found: dict[int, int] = {}
    if heard and written:
        _by_marks(heard, written, found)
        _by_time(heard, written, found)
    taken = set(found.values())
    both = [(step, written[found[index]] if index in found else None) for index, step in enumerate(heard)]
    return [*both, *((None, step) for index, step in enumerate(written) if index not in taken)]
