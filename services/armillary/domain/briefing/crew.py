"""The sessions that have worked in one place lately, on any host."""

from dataclasses import dataclass

from sqlalchemy import ARRAY, BigInteger, ColumnElement, any_, func, literal, select
from sqlalchemy.orm import Session

from armillary.domain.briefing.page import Who
from armillary.domain.files.models import FileUseRow
from armillary.domain.hosts.models import Host
from armillary.domain.memory import quarantine
from armillary.domain.memory.actors import mark_of
from armillary.domain.memory.entries import Hand
from armillary.domain.projects.atlas import Atlas, Site
from armillary.domain.sessions.models import SITE, SessionRow

RECENT = 14 * 24 * 60 * 60_000
MAX_SESSIONS = 100


@dataclass(frozen=True)
class Member:
    id: int
    who: Who
    site: Site
    home: str | None
    last_seen: int
    is_open: bool
    is_asker: bool


def crew_of(db: Session, atlas: Atlas, place: str, now: int, asker: ColumnElement[bool]) -> list[Member]:
    """Those that began there or wrote a file there, the latest first. None is a demo or in quarantine."""
    since, use = now - RECENT, FileUseRow
    # The first of these says nothing new, but has an index.
    recent = (SessionRow.listed_until >= since) & (SessionRow.last_seen >= since)
    by_site = db.execute(select(func.array_agg(SessionRow.id), *SITE).where(recent).group_by(*SITE))
    wrote = select(use.session_id).where(use.place == place, use.access == "write", use.at >= since)
    ids = set(db.scalars(wrote.distinct()))
    for sessions, *where in by_site:
        if (found := atlas.match(Site._make(where)).place) and found.key == place:
            ids.update(sessions)
    row = SessionRow
    query = select(row.id, row.source, row.agent_session_id, Host, row.last_seen, row.ended_at.is_(None), asker, *SITE)
    query = query.join(Host).where(row.id == any_(literal(list(ids), ARRAY(BigInteger))), ~Host.demo)
    query = query.where(row.prompt_count + row.tool_count > 0).order_by(row.last_seen.desc()).limit(MAX_SESSIONS)
    crew, suspects = [], quarantine.rules()
    for session, source, own_id, host, last_seen, is_open, is_asker, *where in db.execute(query):
        if not any(rule.covers(Hand(host=host.name, mark=mark_of(host), session=own_id)) for rule in suspects):
            who, site = Who(source, host.name), Site._make(where)
            crew.append(Member(session, who, site, host.home, last_seen, is_open, is_asker))
    return crew
