"""A project's page."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from armillary.domain.crons.models import JobRow
from armillary.domain.crons.runners.roster import runner_of
from armillary.domain.dossier.extent import Extent, extent_of
from armillary.domain.dossier.schemas import Delegate, HotFile, Project, Worker
from armillary.domain.files.models import FileUseRow
from armillary.domain.flows.listing import page_of_sessions
from armillary.domain.flows.schemas import FlowList
from armillary.domain.hosts.models import DIRECT, Host
from armillary.domain.projects.atlas import Site
from armillary.domain.projects.spelling import plain_path
from armillary.domain.sessions.models import SessionRow, SubagentRow
from armillary.domain.stats.cost import spend_by_model
from armillary.domain.stats.schemas import ModelSpend, Spend
from armillary.domain.usage.models import BucketRow, UsageRow
from armillary.domain.usage.pricing import DAY_MS
from armillary.domain.usage.spending import Tokens
from armillary.domain.use.visits import one_of
from armillary.infra.clock import now_ms

HOT_FILES = 20
SUBAGENT_TYPES = 50


def _its_sessions(extent: Extent, since: int) -> ColumnElement[bool]:
    did_work = (SessionRow.prompt_count + SessionRow.tool_count > 0) | SessionRow.is_run
    return one_of(SessionRow.id, extent.sessions) & did_work & (SessionRow.last_seen >= since)


def _spend(db: Session, extent: Extent, since: int) -> tuple[Spend, list[ModelSpend]]:
    """From the totals that outlive pruning, but in a place that it shares, from its own sessions."""
    bucket, use = BucketRow, UsageRow
    sources = (
        (bucket, bucket.start, bucket.reported, bucket.place.in_(extent.own)),
        (
            use,
            use.at,
            use.reported_nano.is_not(None),
            use.place.in_(extent.shared) & one_of(use.session_id, extent.sessions),
        ),
    )
    groups: list[Sequence[Any]] = []
    for table, at, reported, which in sources:
        keys = (table.model, table.band, reported)
        sums = (func.coalesce(func.sum(getattr(table, name)), 0) for name in ("reported_nano", *Tokens._fields))
        groups += db.execute(select(*keys, func.min(at), *sums).where(which, at >= since).group_by(*keys, at // DAY_MS))
    return spend_by_model(groups)


def _hot_files(db: Session, extent: Extent, since: int) -> list[HotFile]:
    use = FileUseRow
    here = use.place.in_(extent.own) | (use.place.in_(extent.shared) & one_of(use.session_id, extent.sessions))
    # In two steps, because count(DISTINCT) would sort every use.
    writes = func.count().filter(use.access == "write").label("writes")
    each = select(use.place, use.place_path, func.count().label("uses"), writes, func.max(use.at).label("at"))
    its = each.where(here, use.at >= since).group_by(use.place, use.place_path, use.session_id).subquery().c
    sessions, written, uses = func.count(), func.sum(its.writes), func.sum(its.uses)
    query = select(its.place, its.place_path, sessions, uses, written, func.max(its.at)).group_by(
        its.place, its.place_path
    )
    query = query.order_by(sessions.desc(), written.desc(), uses.desc(), its.place_path, its.place).limit(HOT_FILES)
    return [
        HotFile(place=place, path=path, sessions=count, reads=used - wrote, writes=wrote, last_at=at)
        for place, path, count, used, wrote, at in db.execute(query)
    ]


def _subagents(db: Session, extent: Extent, since: int) -> list[Delegate]:
    child = SubagentRow
    query = select(child.type, func.count()).where(one_of(child.session_id, extent.sessions), child.last_seen >= since)
    query = query.group_by(child.type).order_by(func.count().desc(), child.type).limit(SUBAGENT_TYPES)
    found = []
    for type_, runs in db.execute(query):
        nodes = (extent.atlas.agent_node(site, type_) for site in extent.sites)
        found.append(Delegate(type=type_, node_id=next(filter(None, nodes), None), runs=runs))
    return found


def _crons(db: Session, extent: Extent) -> list[str]:
    found = []
    for job in db.scalars(select(JobRow).where(JobRow.kind == "agent").order_by(JobRow.id)):
        folder = plain_path(job.cwd)
        # Any other folder starts at the first that the runner allows.
        if folder is None and (runner := runner_of(db, job.host_id, now_ms())) and runner.folders:
            folder = plain_path(f"{runner.folders[0]}/{job.cwd or ''}")
        if extent.atlas.match(Site(job.host_id or DIRECT, folder)).node == extent.node:
            found.append(job.id)
    return found


def project(db: Session, node: str, since: int = 0) -> Project:
    extent = extent_of(db, node)
    latest = func.max(SessionRow.last_seen)
    query = select(SessionRow.source, Host.name, func.count(), latest, func.sum(SessionRow.tool_count)).join(Host)
    query = query.where(_its_sessions(extent, since)).group_by(SessionRow.source, Host.name)
    workers = db.execute(query.order_by(func.count().desc(), latest.desc())).all()
    spend, by_model = _spend(db, extent, since)
    return Project(
        places=sorted(extent.places.values()),
        sessions=sum(row[2] for row in workers),
        tool_calls=sum(row[4] for row in workers),
        last_at=max((row[3] for row in workers), default=None),
        spend=spend,
        by_model=by_model,
        hot_files=_hot_files(db, extent, since),
        agents=[Worker(source=source, host=host, sessions=count, last_at=at) for source, host, count, at, _ in workers],
        subagents=_subagents(db, extent, since),
        crons=_crons(db, extent),
    )


def project_sessions(db: Session, node: str, since: int, limit: int, after: str | None) -> FlowList:
    return page_of_sessions(db, _its_sessions(extent_of(db, node), since), limit, after)
