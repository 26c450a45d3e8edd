"""Sums the buckets of activity."""

from zoneinfo import ZoneInfo

from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from armillary.domain.ask.models import AskRow, ConversationRow
from armillary.domain.crons.health import cron_health
from armillary.domain.stats.calendar import Days, last_days, local
from armillary.domain.stats.models import ActivityBucket, ToolBucket
from armillary.domain.stats.schemas import AskModelUse, AskUse, Counts, DayCounts, Stats, ToolCount, YearDay
from armillary.infra.clock import now_ms
from armillary.infra.schema import iso_now

YEAR = 365
TOP_TOOLS = 10
_BY_DAY = text(f"""
    SELECT width_bucket(start, CAST(:starts AS bigint[])) AS day,
        {", ".join(f"sum({name}) AS {name}" for name in Counts.model_fields)}
    FROM activity_buckets WHERE start >= :first GROUP BY 1
""")


def _by_day(db: Session, days: Days) -> list[DayCounts]:
    found = {
        row["day"]: row for row in db.execute(_BY_DAY, {"starts": days.starts, "first": days.starts[0]}).mappings()
    }
    return [DayCounts(date=date, **found.get(number, {})) for number, date in enumerate(days.dates, 1)]


def _top_tools(db: Session, since: int) -> list[ToolCount]:
    calls = func.sum(ToolBucket.calls)
    query = select(ToolBucket.tool, calls).where(ToolBucket.start >= since).group_by(ToolBucket.tool)
    rows = db.execute(query.order_by(calls.desc(), ToolBucket.tool).limit(TOP_TOOLS))
    return [ToolCount(tool=tool, count=count) for tool, count in rows]


def _clock(db: Session, since: int, zone: ZoneInfo) -> list[list[int]]:
    hours = [[0] * 24 for _ in range(7)]
    query = select(ActivityBucket.start, func.sum(ActivityBucket.tool_calls)).where(ActivityBucket.start >= since)
    for start, calls in db.execute(query.group_by(ActivityBucket.start)).all():
        moment = local(start, zone)
        hours[moment.weekday()][moment.hour] += calls
    return hours


def _ask_use(db: Session) -> AskUse:
    who, turns = (ConversationRow.provider, ConversationRow.model), func.sum(ConversationRow.turn_count)
    by_model = [
        AskModelUse(provider=provider, model=model, conversations=conversations, turns=its_turns)
        for provider, model, conversations, its_turns in db.execute(
            select(*who, func.count(), turns).group_by(*who).order_by(turns.desc(), *who)
        )
    ]
    unpriced = func.count().filter(AskRow.model.is_not(None), AskRow.cost_usd.is_(None), AskRow.state == "done")
    cost, unknown = db.execute(select(func.sum(AskRow.cost_usd), unpriced)).one()
    return AskUse(
        conversations=sum(each.conversations for each in by_model),
        turns=sum(each.turns for each in by_model),
        by_model=by_model,
        cost_usd=cost,
        cost_complete=not unknown,
    )


def stats(db: Session, days: int, zone: ZoneInfo) -> Stats:
    """`days` is at most a year."""
    year = last_days(YEAR, zone, now_ms())
    counted, since = _by_day(db, year), year.starts[-days]
    shown = counted[-days:]
    return Stats(
        generated_at=iso_now(),
        days=shown,
        totals=Counts(**{name: sum(getattr(day, name) for day in shown) for name in Counts.model_fields}),
        top_tools=_top_tools(db, since),
        clock=_clock(db, since, zone),
        year=[YearDay(date=day.date, tool_calls=day.tool_calls) for day in counted],
        crons=cron_health(db),
        ask=_ask_use(db),
    )
