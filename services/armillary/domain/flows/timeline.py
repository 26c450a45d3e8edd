"""The arithmetic of a timeline: lanes, and folding the idle gaps."""

from collections.abc import Iterable
from itertools import pairwise

from armillary.domain.flows.schemas import Break, Segment

GAP_MS = 120_000


def lanes_for(spans: Iterable[tuple[int, int | None]]) -> list[int]:
    """The lowest free lane, from 1, for each (start, end) in order of start. An end of None is still open."""
    busy_until: list[int | None] = []
    lanes = []
    for start, end in spans:
        free = (lane for lane, until in enumerate(busy_until) if until is not None and until <= start)
        lane = next(free, len(busy_until))
        busy_until[lane : lane + 1] = [end]
        lanes.append(lane + 1)
    return lanes


def segments_of(moments: Iterable[int]) -> list[Segment]:
    stretches: list[list[int]] = []
    for moment in sorted(moments):
        if stretches and moment - stretches[-1][1] <= GAP_MS:
            stretches[-1][1] = moment
        else:
            stretches.append([moment, moment])
    segments, active = [], 0
    for start, end in stretches:
        segments.append(Segment(start=start, end=end, v_start=active, v_end=active + end - start))
        active += end - start
    return segments


def breaks_between(segments: list[Segment]) -> list[Break]:
    return [Break(at=before.end, skipped_ms=after.start - before.end) for before, after in pairwise(segments)]
