"""Sums and prices the buckets of usage."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from armillary.domain.hosts.models import Host
from armillary.domain.prices.schemas import Usage
from armillary.domain.stats.calendar import Days, last_days, local
from armillary.domain.stats.schemas import Cost, DaySpend, HostSpend, ModelSpend, ProjectSpend, Spend
from armillary.domain.usage.models import NANO, BucketRow
from armillary.domain.usage.pricing import list_cost
from armillary.domain.usage.spending import Tokens
from armillary.infra.clock import now_ms

Key = TypeVar("Key", bound=Hashable)
_GROUPS = text(f"""
    SELECT width_bucket(start, CAST(:starts AS bigint[])) - 1, host_id, place, model, band, reported, min(start),
        {", ".join(f"CAST(sum({name}) AS bigint)" for name in ("reported_nano", *Tokens._fields))}
    FROM usage_buckets WHERE start >= :first GROUP BY 1, 2, 3, 4, 5, 6
""")


@dataclass(slots=True)
class _Sum:
    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    cost: float | None = None
    reported: float = 0
    complete: bool = True

    def add(self, tokens: Tokens, cost: float | None, reported: bool) -> None:
        self.input += tokens.input
        self.cache_read += tokens.cache_read
        self.cache_write += tokens.cache_write
        self.output += tokens.output
        if cost is None:
            self.complete = False
        else:
            self.cost = (self.cost or 0) + cost
            self.reported += cost * reported

    def as_spend(self) -> dict[str, Any]:
        # With nothing used the cost is known to be nothing.
        known = self.cost is not None or self.complete
        return {
            "usage": Usage(
                input=self.input, cache_read=self.cache_read, cache_write=self.cache_write, output=self.output
            ),
            "cost_usd": round(self.cost or 0, 9) if known else None,
            "cost_complete": self.complete,
            "reported_usd": round(self.reported, 9),
        }


def _dearest_first(sums: dict[Key, _Sum]) -> list[tuple[Key, dict[str, Any]]]:
    ranked = sorted(sums.items(), key=lambda each: (-(each[1].cost or 0), -each[1].output, str(each[0])))
    return [(key, its.as_spend()) for key, its in ranked]


def spend_by_model(groups: Iterable[Sequence[Any]]) -> tuple[Spend, list[ModelSpend]]:
    """Each group is a model, a band, whether it is reported, a time, the reported cost, and the tokens."""
    total, by_model = _Sum(), defaultdict[str, _Sum](_Sum)
    for model, band, reported, at, nano, *counts in groups:
        tokens = Tokens._make(map(int, counts))
        usd = int(nano) / NANO if reported else list_cost(model, band, at, tokens)
        for each in (total, by_model[model]):
            each.add(tokens, usd, reported)
    return Spend(**total.as_spend()), [ModelSpend(model=model, **spend) for model, spend in _dearest_first(by_model)]


def _window(db: Session, days: int, zone: ZoneInfo) -> Days:
    now = now_ms()
    if days == 0:
        first = db.scalar(select(func.min(BucketRow.start))) or now
        days = 1 + max(0, (local(now, zone).date() - local(first, zone).date()).days)
    return last_days(days, zone, now)


def _project(place: str, spend: dict[str, Any]) -> ProjectSpend:
    shown = place.removeprefix("dir:")
    return ProjectSpend(project=shown.rpartition("/")[2] or shown or None, place=shown or None, **spend)


def cost(db: Session, days: int, zone: ZoneInfo) -> Cost:
    """`days` 0 is all time."""
    window, total = _window(db, days, zone), _Sum()
    by_day = [_Sum() for _ in window.dates]
    by_host, by_place, by_model = (
        defaultdict[int, _Sum](_Sum),
        defaultdict[str, _Sum](_Sum),
        defaultdict[str, _Sum](_Sum),
    )
    groups = db.execute(_GROUPS, {"starts": window.starts, "first": window.starts[0]}).all()
    for day, host, place, model, band, reported, at, nano, *counts in groups:
        tokens = Tokens._make(counts)
        usd = nano / NANO if reported else list_cost(model, band, at, tokens)
        for each in (total, by_day[day], by_host[host], by_place[place], by_model[model]):
            each.add(tokens, usd, reported)
    names = {host.id: host.name for host in db.execute(select(Host.id, Host.name))}
    return Cost(
        **total.as_spend(),
        by_model=[ModelSpend(model=model, **spend) for model, spend in _dearest_first(by_model)],
        by_host=[HostSpend(host=names[host], **spend) for host, spend in _dearest_first(by_host)],
        by_project=[_project(place, spend) for place, spend in _dearest_first(by_place)],
        by_day=[DaySpend(date=date, **its.as_spend()) for date, its in zip(window.dates, by_day, strict=True)],
    )
