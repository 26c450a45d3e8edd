"""Reads a schedule, and gives its slots as epoch milliseconds.

cronsim only matches wall-clock times here. Given a zone, it steps over slots where the clocks move by half an hour,
and returns a time that has passed when asked from within a repeated hour.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from armillary.infra.errors import InvalidInputError

MINUTE = 60_000
MAX_INTERVAL = 366 * 24 * 60 * MINUTE
_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_FORMS = "Use every 30m, every 2h, daily@07:30, weekly@mon 09:00, or five cron fields such as 0 9 * * 1-5."
_FIELDS = {
    "minute": "0 to 59",
    "hour": "0 to 23",
    "day of the month": "1 to 31, or L for the last",
    "month": "1 to 12, or jan to dec",
    "day of the week": "0 to 7, or sun to sat",
}
_ANY_TIME = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Interval:
    """Elapsed time, which no change of the clocks affects."""

    ms: int


@dataclass(frozen=True, slots=True)
class Cron:
    expression: str

    @property
    def at_fixed_times(self) -> bool:
        return not any(field.startswith("*") for field in self.expression.split()[:2])


Schedule = Interval | Cron


def _bad(fault: str) -> InvalidInputError:
    return InvalidInputError(f"schedule is not valid: {fault}")


def _interval(text: str) -> Interval:
    found = re.fullmatch(r"([0-9]{1,12}) ?([a-z]*)", text)
    if not found:
        raise _bad(f'the interval "{text}" must be a whole number and m or h, as in every 30m.')
    if found[2] not in ("m", "h"):
        raise _bad(f'the unit "{found[2]}" must be m for minutes or h for hours.')
    ms = int(found[1]) * (MINUTE if found[2] == "m" else 60 * MINUTE)
    if not MINUTE <= ms <= MAX_INTERVAL:
        raise _bad(f'the interval "{text}" must be at least a minute and at most a year.')
    return Interval(ms)


def _at(time: str, day: str = "*") -> Cron:
    found = re.fullmatch(r"([0-9]{1,2}):([0-9]{2})", time)
    if not found:
        raise _bad(f'the time "{time}" must be hours and minutes on the 24-hour clock, as in 07:30.')
    if int(found[1]) > 23:
        raise _bad(f'the hour "{found[1]}" must be 0 to 23.')
    if int(found[2]) > 59:
        raise _bad(f'the minute "{found[2]}" must be 00 to 59.')
    return Cron(f"{int(found[2])} {int(found[1])} * * {day}")


def _cron(fields: list[str]) -> Cron:
    if len(fields) != len(_FIELDS):
        raise _bad(
            f"cron takes five fields (minute, hour, day of the month, month, day of the week), not {len(fields)}."
        )
    for place, (name, allowed) in enumerate(_FIELDS.items()):
        alone = " ".join(field if at == place else "*" for at, field in enumerate(fields))
        try:
            CronSim(alone, _ANY_TIME)
        except (CronSimError, AssertionError, TypeError, ValueError):
            raise _bad(
                f'the {name} "{fields[place]}" must be {allowed}, or a list, rising range or step of those.'
            ) from None
    try:
        next(CronSim(" ".join(fields), _ANY_TIME))
    except (CronSimError, StopIteration):
        raise _bad(f'the day of the month "{fields[2]}" never comes with that month and day of the week.') from None
    return Cron(" ".join(fields))


def parse(schedule: str) -> Schedule:
    text = " ".join(schedule.lower().split())
    if found := re.fullmatch(r"every ?(.*)", text):
        return _interval(found[1])
    if found := re.fullmatch(r"daily ?@ ?(.*)", text):
        return _at(found[1])
    if found := re.fullmatch(r"weekly ?@ ?(\S*) ?(.*)", text):
        if found[1] not in _DAYS:
            raise _bad(f'the day "{found[1]}" must be one of {", ".join(_DAYS)}.')
        return _at(found[2], found[1])
    if re.match(r"[0-9*]\S* ", text):
        return _cron(text.split())
    raise _bad(f'"{schedule}" is in no known form. {_FORMS}')


def describe(schedule: Schedule) -> str:
    if isinstance(schedule, Cron):
        return CronSim(schedule.expression, _ANY_TIME).explain()
    minutes = schedule.ms // MINUTE
    number, unit = (minutes, "minute") if minutes % 60 else (minutes // 60, "hour")
    return f"Every {unit}" if number == 1 else f"Every {number} {unit}s"


def _instants(wall: datetime, zone: ZoneInfo) -> list[int]:
    """When the clocks show this time: twice as they go back, and never as they go forward."""
    first, second = (int(wall.replace(tzinfo=zone, fold=fold).timestamp()) * 1000 for fold in (0, 1))
    return [] if first > second else sorted({first, second})


def _matches(cron: Cron, zone: ZoneInfo, after: int) -> Iterator[int]:
    """In order, perhaps with repeats, and from a little before `after`."""
    moment = datetime.fromtimestamp(after // 1000, UTC)
    # If the clocks are about to go back, times that have passed will come again.
    offset = min((moment + timedelta(hours=ahead)).astimezone(zone).utcoffset() or timedelta() for ahead in (0, 3))
    fixed, second_times = cron.at_fixed_times, deque[int]()
    for wall in CronSim(cron.expression, moment.replace(tzinfo=None) + offset):
        while not (instants := _instants(wall, zone)) and fixed:
            wall += timedelta(minutes=1)
        if instants:
            while second_times and second_times[0] < instants[0]:
                yield second_times.popleft()
            yield instants[0]
            second_times.extend(() if fixed else instants[1:])


def slots_after(schedule: Schedule, zone: ZoneInfo, after: int) -> Iterator[int]:
    """An interval counts from `after`.

    A fixed time runs once on the day of a change: as the clocks jump over it, or the first time that they show it.
    A schedule whose minute or hour starts with `*` follows the clocks, and so keeps its pace.
    """
    if isinstance(schedule, Interval):
        yield from count(after + schedule.ms, schedule.ms)
        return
    for slot in _matches(schedule, zone, after):
        if slot > after:
            yield (after := slot)


def slots_from(schedule: Schedule, zone: ZoneInfo, slot: int) -> Iterator[int]:
    """A known slot, and those that follow it."""
    yield slot
    yield from slots_after(schedule, zone, slot)
