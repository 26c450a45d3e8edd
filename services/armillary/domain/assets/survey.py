"""Reads what the hosts have, and where agents are at work."""

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from armillary.domain.access.models import Token
from armillary.domain.assets.holdings import Checkout, Copy, Holder, Holdings, MemoryFile
from armillary.domain.assets.models import AssetRow, CheckoutRow, MemoryFileRow, ScanRow
from armillary.domain.hosts.models import Host
from armillary.domain.projects.atlas import Site
from armillary.domain.sessions.models import SITE, SessionRow
from armillary.domain.vault.resolver import MEMORY_INDEX
from armillary.infra.clock import now_ms

TOPIC = "assets"
MAX_VISITS = 2_000
_latest = [Holdings()]


def current_holdings(db: Session) -> Holdings:
    """Needs a snapshot. If nothing has changed, it costs one small query and returns the same object as last time."""
    current = (ScanRow.host_id == Host.id) & exists().where(Token.host_id == Host.id)
    query = select(Host.id, Host.name, Host.home, ScanRow.digest, ScanRow.tools, ScanRow.warnings)
    hosts = {
        id_: Holder(id_, name, home, digest, tuple(tools or ()), tuple(warnings or ()))
        for id_, name, home, digest, tools, warnings in db.execute(query.outerjoin(ScanRow, current).order_by(Host.id))
    }
    if (known := _latest[0]).hosts != hosts:
        known = _latest[0] = _read(db, hosts)
    return known


def _read(db: Session, hosts: dict[int, Holder]) -> Holdings:
    scanned = [host.id for host in hosts.values() if host.digest]
    checkouts = {
        (row.host_id, row.number): Checkout(Site(row.host_id, row.root, row.root, row.remote), row.worked)
        for row in db.scalars(select(CheckoutRow).where(CheckoutRow.host_id.in_(scanned)))
    }
    sites: dict[tuple[int, int | None], Site] = {(host, None): Site(host, None) for host in scanned}
    sites.update((key, checkout.site) for key, checkout in checkouts.items())
    asset = AssetRow
    columns = (asset.kind, asset.tool, asset.name, asset.path, asset.digest, asset.disabled, asset.description)
    files = select(asset.id, asset.host_id, asset.checkout, *columns, asset.text.is_not(None))
    copies = [
        Copy._make((row.id, sites[row.host_id, row.checkout], *row[3:]))
        for row in db.execute(files.where(asset.host_id.in_(scanned)))
    ]
    return Holdings(
        hosts,
        sorted(checkouts.values(), key=lambda checkout: _order(checkout.site)),
        sorted(copies, key=lambda copy: (_order(copy.site), copy.tool, copy.path)),
        _read_memories(db, scanned),
    )


def _read_memories(db: Session, hosts: list[int]) -> list[MemoryFile]:
    row = MemoryFileRow
    query = select(row.host_id, row.project, row.root, row.remote, row.id, row.links)
    query = query.add_columns(row.folder, row.name, row.title, row.description).where(row.host_id.in_(hosts))
    return [
        MemoryFile._make((each.id, Site(*each[:4]), *each[6:], tuple(each.links)))
        for each in db.execute(query.order_by(row.host_id, row.folder, row.name != MEMORY_INDEX, row.name))
    ]


def _order(site: Site) -> tuple[int, int, str]:
    return site.host, len(site.root or ""), site.root or ""


def read_visits(db: Session) -> list[Site]:
    """The folders of the sessions on the board, the newest first. A session that ended with nothing done has none."""
    worked = SessionRow.ended_at.is_(None) | (SessionRow.prompt_count + SessionRow.tool_count > 0)
    query = select(*SITE).where(SessionRow.listed_until >= now_ms(), SessionRow.cwd.is_not(None), worked)
    query = query.group_by(*SITE).order_by(func.min(SessionRow.id).desc()).limit(MAX_VISITS)
    return [Site(*row) for row in db.execute(query)]
