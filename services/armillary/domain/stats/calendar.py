"""The viewer's days, as instants."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from armillary.infra.errors import InvalidInputError


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InvalidInputError("timezone is not valid. Use a name such as Europe/Lisbon.") from None


def local(at: int, zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(at / 1000, zone)


@dataclass(frozen=True)
class Days:
    dates: list[date]
    starts: list[int]
    """When each begins. Postgres's `width_bucket(at, starts)` is then an instant's day, counted from 1."""


def last_days(count: int, zone: ZoneInfo, now: int) -> Days:
    today = local(now, zone).date()
    dates = [today - timedelta(back) for back in reversed(range(count))]
    return Days(dates, [int(datetime.combine(day, time(), zone).timestamp()) * 1000 for day in dates])
