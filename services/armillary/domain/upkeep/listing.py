"""The open proposals, for the person."""

from collections.abc import Sequence

from sqlalchemy import func, select, true
from sqlalchemy.orm import Session

from armillary.domain.memory.models import FactRow
from armillary.domain.memory.schemas import Fact
from armillary.domain.upkeep.marks import every_fact
from armillary.domain.upkeep.models import ProposalRow, Standing
from armillary.domain.upkeep.schemas import Kind, LinkedNote, Proposal, ProposalPage
from armillary.domain.vault.models import NoteRow


def facts_of(db: Session, proposals: Sequence[ProposalRow]) -> dict[int, list[FactRow]]:
    """By proposal, in its order. A proposal is left out if one of its facts has gone."""
    wanted = select(FactRow).where(FactRow.id.in_({each.fact_id for row in proposals for each in row.members}))
    facts = {fact.id: fact for fact in db.scalars(wanted.execution_options(populate_existing=True))}
    whole = (row for row in proposals if all(each.fact_id in facts for each in row.members))
    return {row.id: [facts[each.fact_id] for each in row.members] for row in whole}


def list_proposals(db: Session, kind: Kind | None, limit: int, before: int | None = None) -> ProposalPage:
    """The newest first. One whose facts have changed is left out at once, before the scheduler closes it."""
    is_open = (ProposalRow.state == "open") & every_fact(true())
    query = select(ProposalRow).where(is_open, ProposalRow.kind == kind if kind else true())
    query = query.where(ProposalRow.id < before if before else true()).order_by(ProposalRow.id.desc())
    rows = db.scalars(query.limit(limit + 1)).all()
    facts = facts_of(db, rows[:limit])
    named = select(NoteRow.id, NoteRow.path, NoteRow.title).where(NoteRow.path.in_({row.note for row in rows}))
    notes = {note.path: LinkedNote(**note._asdict()) for note in db.execute(named)}
    counts = select(ProposalRow.kind, func.count()).where(is_open).group_by(ProposalRow.kind)
    return ProposalPage(
        proposals=[
            Proposal(
                id=row.id,
                kind=row.kind,
                facts=list(map(Fact.of, facts[row.id])),
                text=row.text,
                note=notes.get(row.note),
                created_at=row.created_at,
            )
            for row in rows
            if row.id in facts
        ],
        next=rows[limit - 1].id if len(rows) > limit else None,
        counts=dict(db.execute(counts).all()),
        unexamined=db.scalars(select(func.count()).where(Standing.due)).one(),
    )
