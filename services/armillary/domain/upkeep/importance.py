"""How much a fact matters, from 0 to 1. Each part levels off, so that no one of them can run away."""

from sqlalchemy import Double, case, cast, func, select, update
from sqlalchemy.orm import Session, aliased

from armillary.domain.memory.models import FactRow
from armillary.domain.upkeep.models import Standing
from armillary.domain.vault.models import LinkRow
from armillary.domain.vault.places import MEMORY
from armillary.domain.whisper.models import FactUsage, FeedbackRow

USE, OWN_LINKS, TOPIC_LINKS = 0.7, 0.2, 0.1
HALF_USE = 5
"""The number of uses that earns half of their share."""
VOTE = 3
"""In uses. A fact that is often whispered and found unhelpful should not gain by it."""


def weigh(db: Session) -> None:
    """One statement, which writes only what differs. A fact inherits the uses of those that it took the place of."""
    heir = func.coalesce(FactRow.successor_id, FactRow.id).label("id")
    used = select(heir, func.sum(FactUsage.uses).label("n")).join(FactUsage, FactUsage.fact_id == FactRow.id)
    uses = used.group_by(heir).subquery()
    voted = select(FeedbackRow.subject, FeedbackRow.mark, func.sum(case((FeedbackRow.helpful, 1), else_=-1)).label("n"))
    votes = voted.where(FeedbackRow.kind == "fact").group_by(FeedbackRow.subject, FeedbackRow.mark).subquery()
    linking = select(LinkRow.target, func.count(LinkRow.source.distinct()).label("n")).group_by(LinkRow.target)
    from_the_vault = func.starts_with(LinkRow.target, f"{MEMORY}/") & ~func.starts_with(LinkRow.source, f"{MEMORY}/")
    backlinks = linking.where(from_the_vault).subquery()

    known = aliased(Standing)
    use = func.greatest(0, func.coalesce(uses.c.n, 0) + VOTE * func.coalesce(votes.c.n, 0))
    parts = [(USE, use, HALF_USE), (OWN_LINKS, known.links, 1), (TOPIC_LINKS, func.coalesce(backlinks.c.n, 0), 1)]
    first, *others = (share * cast(count, Double) / (count + half) for share, count, half in parts)
    weighed = (
        select(known.fact_id, sum(others, first).label("importance"))
        .join(FactRow, FactRow.id == known.fact_id)
        .outerjoin(uses, uses.c.id == FactRow.id)
        .outerjoin(votes, (votes.c.subject == FactRow.id) & (votes.c.mark == FactRow.text_hash))
        .outerjoin(backlinks, backlinks.c.target == f"{MEMORY}/" + FactRow.path)
        .subquery()
    )
    moved = update(Standing).where(Standing.fact_id == weighed.c.fact_id, Standing.importance != weighed.c.importance)
    db.execute(moved.values(importance=weighed.c.importance).execution_options(synchronize_session=False))
