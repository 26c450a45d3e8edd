"""Who is calling a tool, and from where. The companion's bridge says so in headers, which no model can choose."""

from dataclasses import dataclass, replace
from urllib.parse import unquote

from sqlalchemy import or_, select
from sqlalchemy.orm import Session
from starlette.requests import Request

from armillary.domain.access.scopes import Caller
from armillary.domain.memory.actors import Actor, actor_for, label
from armillary.domain.sessions.models import SessionRow
from armillary.gateway.asking.switchboard import Switchboard
from armillary.gateway.gate import caller_of
from armillary.infra.clock import now_ms

MAX_PLACE = 4_096


@dataclass(frozen=True)
class Origin:
    source: str | None = None
    session_id: str | None = None
    cwd: str | None = None
    remote: str | None = None


@dataclass(frozen=True)
class Call:
    caller: Caller
    origin: Origin
    switchboard: Switchboard

    def saying(self, **said: str | None) -> "Call":
        """With what the arguments say of the origin, unless headers have placed the caller."""
        if self.origin.cwd or self.origin.remote:
            return self
        missing = {name: label(value, MAX_PLACE) for name, value in said.items() if not getattr(self.origin, name)}
        return replace(self, origin=replace(self.origin, **missing))

    def actor(self, db: Session) -> Actor:
        """An agent, even with the owner's token."""
        origin = self.origin
        return actor_for(
            db,
            self.caller,
            as_agent=True,
            source=origin.source,
            session_id=self._session(db),
            cwd=origin.cwd,
            remote=origin.remote,
        )

    def _session(self, db: Session) -> str | None:
        """Gemini CLI names no session, and Claude Code names only its first. The one that is open there stands in."""
        origin, row = self.origin, SessionRow
        if not (self.caller.host_id and origin.source and origin.cwd):
            return origin.session_id
        own = select(row.agent_session_id).where(row.host_id == self.caller.host_id, row.source == origin.source)
        ended = own.where(row.agent_session_id == origin.session_id, row.ended_at.is_not(None))
        if origin.session_id and db.scalar(ended) is None:
            return origin.session_id
        here = or_(row.cwd == origin.cwd, row.repo_root == origin.cwd)
        found = db.scalars(own.where(here, row.ended_at.is_(None), row.listed_until > now_ms()).limit(2)).all()
        return found[0] if len(found) == 1 else origin.session_id


def call_of(request: Request) -> Call:
    def said(name: str) -> str | None:
        return label(unquote(request.headers.get(f"armillary-{name}", "")), MAX_PLACE)

    origin = Origin(said("source"), said("session"), said("cwd"), said("remote"))
    return Call(caller_of(request), origin, request.state.switchboard)
