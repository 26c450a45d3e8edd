"""What must stay the same of a fact for a judgement of it to hold."""

from sqlalchemy import ColumnElement, exists, func, select

from armillary.domain.memory.models import FactRow
from armillary.domain.memory.visibility import Condition, current
from armillary.domain.upkeep.models import MemberRow, ProposalRow

_JUDGED = (FactRow.text_hash, FactRow.authority, FactRow.project, FactRow.promoted, FactRow.pinned, FactRow.expires_at)
MARK: ColumnElement[str] = func.md5(func.jsonb_build_array(*_JUDGED).cast(FactRow.text.type))


def every_fact(condition: Condition) -> Condition:
    """Of a proposal: each of its facts is current, is as it was, and meets the condition."""
    fits = exists().where(FactRow.id == MemberRow.fact_id, MemberRow.mark == MARK, current(), condition)
    unfit = select(MemberRow.fact_id).where(MemberRow.proposal_id == ProposalRow.id, ~fits.correlate(MemberRow))
    return ~unfit.correlate(ProposalRow).exists()
