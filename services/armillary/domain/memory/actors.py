"""Who is writing or reading, and in which project."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.access.models import Token
from armillary.domain.access.scopes import Caller, Scope
from armillary.domain.hosts.models import DIRECT, Host
from armillary.domain.memory.entries import Hand
from armillary.domain.memory.terms import Authority
from armillary.domain.memory.wording import text_hash, tidy
from armillary.domain.projects.atlas import Site
from armillary.domain.projects.lookup import current_atlas
from armillary.domain.sessions.models import SITE, SessionRow
from armillary.infra.clock import now_ms
from armillary_companion.masking import mask

MAX_LABEL = 200
MAX_PROJECT = 500


@dataclass(frozen=True)
class Actor:
    authority: Authority
    host: str | None = None
    """The host's name, or `token:` and the name of a token that belongs to no host. The caller cannot choose it."""
    agent: str | None = None
    session: str | None = None
    """The agent's own id for it."""
    project: str | None = None
    host_id: int = DIRECT
    mark: str | None = None

    @property
    def is_person(self) -> bool:
        return self.authority is Authority.HUMAN

    def hand(self) -> Hand:
        return Hand(self.authority, now_ms() // 1000 * 1000, self.host, self.mark, self.agent, self.session)


PERSON = Actor(Authority.HUMAN)
UPKEEP = Actor(Authority.AGENT, agent="upkeep")
"""The scheduler."""


def label(text: str | None, limit: int = MAX_LABEL) -> str | None:
    return tidy(text or "")[:limit].strip() or None


def project_key(db: Session, host_id: int | None, cwd: str | None, remote: str | None = None) -> str | None:
    """The same for one repo on any host at any path. None if neither the folder nor the remote names a place."""
    place = current_atlas(db).match(Site(host_id or DIRECT, cwd, None, remote)).place
    return label(place.key, MAX_PROJECT) if place else None


def actor_for(
    db: Session,
    caller: Caller,
    *,
    as_agent: bool = False,
    source: str | None = None,
    session_id: str | None = None,
    cwd: str | None = None,
    remote: str | None = None,
) -> Actor:
    """Only the owner's own call is a person's. Pass `as_agent` for what comes over MCP, whatever its token."""
    host_id = caller.host_id or DIRECT
    agent, session = (label(mask(said or "")) for said in (source, session_id))
    project = project_key(db, host_id, cwd, remote)
    if caller.scope is Scope.OWNER and not as_agent:
        return Actor(Authority.HUMAN, project=project)
    if project is None and session:
        own = select(*SITE).where(SessionRow.host_id == host_id, SessionRow.agent_session_id == session)
        if (site := db.execute(own.limit(1)).first()) and (place := current_atlas(db).match(Site(*site)).place):
            project = label(place.key, MAX_PROJECT)
    if caller.host_id and (host := db.get(Host, caller.host_id)):
        return Actor(Authority.AGENT, label(host.name), agent, session, project, host_id, mark_of(host))
    name = db.scalar(select(Token.name).where(Token.id == caller.token_id)) if caller.token_id else None
    return Actor(Authority.AGENT, label(f"token:{name or 'owner'}"), agent, session, project, host_id)


def mark_of(host: Host) -> str:
    """Outlasts a new name, and unlike the id is not given to another host by a new database."""
    return text_hash(f"{host.id} {host.created_at.timestamp()}")[:6]
