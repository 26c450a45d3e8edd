"""Compares each fact that is due with its nearest neighbours, and with the names of notes."""

import time
from collections.abc import Sequence

import structlog
from sqlalchemy import exists, select
from sqlalchemy.orm import Session, aliased

from armillary.domain.memory.deriving import announce
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.searching import neighbours
from armillary.domain.memory.terms import Authority
from armillary.domain.memory.visibility import Condition, current
from armillary.domain.search.models import FactVector
from armillary.domain.upkeep.likeness import MAX_CLUSTER, MIN_CLUSTER, is_fuller, joined, relation
from armillary.domain.upkeep.linking import linked_notes, missing_link
from armillary.domain.upkeep.marks import MARK
from armillary.domain.upkeep.models import MemberRow, ProposalRow, Standing
from armillary.domain.upkeep.reach import heard_with, is_guarded, stands_for
from armillary.domain.upkeep.schemas import Kind
from armillary.infra.clock import now_ms
from armillary.infra.db import OUTAGES

log = structlog.get_logger()
NEIGHBOURS = 100
"""Finding them costs far more than judging them, and on a crowded subject a match may rank well down."""
CLUSTER_AMONG = 12
MAX_PAIRS = 2
"""Open at once for one fact. Settling one makes the fact due again, so the others have their turn."""
AT_ONCE = 100
_PAIRS = ("conflict", "duplicate")


def _proposals_of(fact: FactRow) -> Condition:
    """Open, or settled while it read as it does now. To restore a merged fact by hand is to reject the merge."""
    own = aliased(MemberRow)
    holds_it = select(own.proposal_id).where(own.fact_id == fact.id, own.gist == fact.gist)
    return ProposalRow.id.in_(holds_it) & (ProposalRow.state != "lapsed")


def _is_in(proposals: Condition) -> Condition:
    """Of a fact, as it reads now."""
    member = (MemberRow.fact_id == FactRow.id) & (MemberRow.gist == FactRow.gist)
    return exists().where(member, MemberRow.proposal_id == ProposalRow.id, proposals).correlate(FactRow)


def _propose(
    db: Session, kind: Kind, facts: Sequence[FactRow], text: str | None = None, note: str | None = None
) -> None:
    # By revision, since a mark read now could be that of a later text than the one that was judged.
    as_judged = select(FactRow.revision, MARK).where(FactRow.revision.in_([fact.revision for fact in facts]))
    marks = dict(db.execute(as_judged).all())
    if len(marks) == len(facts):
        members = [
            MemberRow(fact_id=fact.id, position=at, mark=marks[fact.revision], gist=fact.gist)
            for at, fact in enumerate(facts)
        ]
        db.add(ProposalRow(kind=kind, state="open", text=text, note=note, created_at=now_ms(), members=members))
        announce(db)


def _preferred(kind: Kind, one: FactRow, other: FactRow) -> list[FactRow] | None:
    """The one to keep comes first. None for duplicates of which neither could stand for the other."""
    if kind == "conflict":
        return sorted((one, other), key=lambda fact: (-Authority(fact.authority).rank, -(fact.created_at or 0)))
    older, newer = sorted((one, other), key=lambda fact: (fact.created_at or 0, fact.id))
    orders = [[newer, older], [older, newer]] if is_fuller(newer.text, older.text) else [[older, newer], [newer, older]]
    return next((order for order in orders if stands_for(*order)), None)


def _cluster(db: Session, fact: FactRow, related: list[FactRow]) -> None:
    """Only of agents' facts that are alike in rank, reach and lifetime, and in no other proposal but a link."""
    alike = [each for each in related if not is_guarded(each) and stands_for(each, fact) and stands_for(fact, each)]
    if is_guarded(fact) or fact.authority != Authority.AGENT or len(alike) + 1 < MIN_CLUSTER:
        return
    is_open, is_settled = ProposalRow.state == "open", ProposalRow.state.in_(("accepted", "rejected"))
    taken = _is_in((is_open & (ProposalRow.kind != "link")) | (is_settled & (ProposalRow.kind == "cluster")))
    free = set(db.scalars(select(FactRow.id).where(FactRow.id.in_([each.id for each in (fact, *alike)]), ~taken)))
    members = [each for each in (fact, *alike) if each.id in free][:MAX_CLUSTER]
    while fact.id in free and len(members) >= MIN_CLUSTER:
        in_order = sorted(members, key=lambda each: (each.created_at or 0, each.id))
        if text := joined([each.text for each in in_order]):
            _propose(db, "cluster", in_order, text)
            return
        members.pop()


def _compare(db: Session, fact: FactRow, room: int) -> None:
    # Those already judged beside it are left out before the limit, so they cannot crowd out the rest.
    judged = _is_in(_proposals_of(fact) & ProposalRow.kind.in_(_PAIRS))
    near = neighbours(db, fact, current() & heard_with(fact) & ~judged, NEIGHBOURS)
    related = []
    for rank, (other, cosine) in enumerate((each.fact, each.cosine) for each in near):
        kind = relation(fact.text, other.text, cosine)
        if kind == "cluster":
            if rank < CLUSTER_AMONG:
                related.append(other)
        elif kind and room > 0 and (pair := _preferred(kind, fact, other)):
            _propose(db, kind, pair)
            room -= 1
    _cluster(db, fact, related)


def _examine(db: Session, fact: FactRow, standing: Standing) -> None:
    known = db.execute(select(ProposalRow.kind, ProposalRow.state, ProposalRow.note).where(_proposals_of(fact))).all()
    waiting = [kind for kind, state, _ in known if state == "open"]
    if (room := MAX_PAIRS - sum(kind in _PAIRS for kind in waiting)) > 0:
        _compare(db, fact, room)
    links = linked_notes(db, fact)
    standing.links = len(links)
    if "link" not in waiting and (link := missing_link(db, fact, links | {note for _, _, note in known if note})):
        _propose(db, "link", [fact], link.text, link.note)


def examine_due(db: Session, seconds: float) -> int:
    """Those that changed last come first. Returns how many it got through, which is at least one if any is due."""
    embedded = exists().where(FactVector.hash == FactRow.text_hash)
    due = select(Standing, FactRow, current(), embedded).outerjoin(FactRow, FactRow.id == Standing.fact_id)
    due = due.where(Standing.due).order_by(Standing.since.desc(), FactRow.revision.desc()).limit(AT_ONCE)
    until, count = time.monotonic() + seconds, 0
    for standing, fact, is_current, has_vector in db.execute(due.execution_options(populate_existing=True)).all():
        standing.due, standing.embedded = False, has_vector
        try:
            with db.begin_nested():
                if fact and is_current:
                    _examine(db, fact, standing)
        except OUTAGES:
            raise
        except Exception:
            # It must not hold up the others, and `retry_failed` gives it another turn.
            log.exception("a fact could not be examined", fact=standing.fact_id)
            standing.failed = True
        count += 1
        if time.monotonic() > until:
            break
    return count
