"""A week of past and coming runs, in the viewer's days."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import takewhile
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.crons.schedules import Interval, parse, slots_after
from armillary.domain.crons.schemas import FAULTS, Calendar, CalendarDay, CalendarEntry, State
from armillary.domain.stats.calendar import local

DAYS = 7
SHOWN_APART = 3
"""A job with more than this in a day gets one entry for all of them."""
_BY_WEIGHT = (*FAULTS, "running", "checking", "queued", "ok", "cancelled", "skipped", "coming")


class _Mark(NamedTuple):
    job_id: str
    at: int
    state: State | Literal["coming"]
    run_id: int | None


def _slots(schedule: str, zone: str, first: int, start: int, end: int) -> Iterator[int]:
    """Those from the slot `first` on that lie in the window, found without walking up to it."""
    parsed = parse(schedule)
    after = max(first, start) - 1
    if isinstance(parsed, Interval):
        after -= (after - first) % parsed.ms
    return takewhile(lambda slot: slot < end, slots_after(parsed, ZoneInfo(zone), after))


def _marks(db: Session, start: int, end: int) -> Iterator[_Mark]:
    """A deleted job's runs are left out."""
    within = (RunRow.last_due_at >= start, RunRow.due_at < end, RunRow.job_id.in_(select(JobRow.id)))
    single = select(RunRow.job_id, RunRow.due_at, RunRow.state, RunRow.id).where(*within, RunRow.slots == 1)
    yield from map(_Mark._make, db.execute(single))
    for run in db.scalars(select(RunRow).where(*within, RunRow.slots > 1)):
        for slot in _slots(run.task.schedule, run.task.timezone, run.due_at, start, min(end, run.last_due_at + 1)):
            yield _Mark(run.job_id, slot, run.state, run.id)
    for job in db.scalars(select(JobRow)):
        if job.next_slot is not None:
            for slot in _slots(job.schedule, job.slot_zone, job.next_slot, start, end):
                yield _Mark(job.id, slot, "coming", None)


def _weightiest(marks: list[_Mark]) -> _Mark:
    return min(marks, key=lambda mark: (_BY_WEIGHT.index(mark.state), -mark.at))


def _entry(name: str, marks: list[_Mark], zone: ZoneInfo) -> CalendarEntry:
    by_hour = defaultdict[int, list[_Mark]](list)
    for mark in marks:
        by_hour[local(mark.at, zone).hour].append(mark)
    hours = [_weightiest(by_hour[hour]).state if hour in by_hour else None for hour in range(24)]
    chief = _weightiest(marks)
    return CalendarEntry(
        job_id=chief.job_id,
        name=name,
        at=min(mark.at for mark in marks),
        state=chief.state,
        run_id=chief.run_id,
        counts=dict(Counter(mark.state for mark in marks)),
        hours=hours if len(marks) > 1 else None,
    )


def week(db: Session, first: date, zone: ZoneInfo) -> Calendar:
    dates = [first + timedelta(ahead) for ahead in range(DAYS + 1)]
    starts = [int(datetime.combine(day, time(), zone).timestamp()) * 1000 for day in dates]
    names = {job.id: job.name for job in db.execute(select(JobRow.id, JobRow.name))}
    grouped = defaultdict[tuple[int, str], list[_Mark]](list)
    for mark in _marks(db, starts[0], starts[-1]):
        grouped[bisect_right(starts, mark.at) - 1, mark.job_id].append(mark)
    days = [CalendarDay(date=day, entries=[]) for day in dates[:DAYS]]
    for (day, job_id), marks in grouped.items():
        parts = [marks] if len(marks) > SHOWN_APART else [[mark] for mark in marks]
        days[day].entries += [_entry(names[job_id], part, zone) for part in parts]
    for each in days:
        each.entries.sort(key=lambda entry: (entry.hours is None, 0 if entry.hours else entry.at, entry.name))
    return Calendar(days=days)
