"""What one session has used."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.usage.models import NANO, UsageRow
from armillary.domain.usage.pricing import DAY_MS, list_cost
from armillary.domain.usage.spending import Tokens

_TOKENS = (UsageRow.input, UsageRow.cache_read, UsageRow.cache_write, UsageRow.output)


@dataclass
class Total:
    tokens: Tokens
    cost_usd: float | None = None
    """None if nothing in it has a known price."""
    complete: bool = True
    """If not, the cost is a lower bound."""
    reported: bool = False
    """All of the cost is the agent's own figure."""


def session_total(db: Session, session: int) -> Total:
    """Subagents included."""
    keys = (UsageRow.model, UsageRow.band, (UsageRow.at // DAY_MS).label("day"), UsageRow.reported_nano.is_(None))
    query = select(*keys, func.sum(UsageRow.reported_nano), *map(func.sum, _TOKENS)).group_by(*keys)
    rows = db.execute(query.where(UsageRow.session_id == session)).all()
    total = Total(Tokens())
    for model, band, day, unreported, nano, *counts in rows:
        tokens = Tokens._make(map(int, counts))
        cost = list_cost(model, band, day * DAY_MS, tokens) if unreported else int(nano or 0) / NANO
        total.tokens = total.tokens.plus(tokens)
        if cost is None:
            total.complete = False
        else:
            total.reported = not unreported and (total.reported or total.cost_usd is None)
            total.cost_usd = round((total.cost_usd or 0) + cost, 9)
    return total


def latest_tokens(db: Session, session: int) -> Tokens | None:
    """Of the main agent's last response. Its `prompt` is how full the context window was."""
    own = (UsageRow.session_id == session) & UsageRow.agent_id.is_(None) & ~UsageRow.unlisted
    row = db.execute(select(*_TOKENS).where(own).order_by(UsageRow.at.desc()).limit(1)).first()
    return Tokens._make(row) if row else None
