"""The sessions on the board that are in some phase, for the kinds that are about one."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from armillary.domain.hosts.models import Host
from armillary.domain.needs.schemas import Need
from armillary.domain.sessions.derive import STATE
from armillary.domain.sessions.fold.state import SessionState
from armillary.domain.sessions.fold.view import project_name
from armillary.domain.sessions.models import SessionRow


@dataclass(frozen=True)
class Found:
    id: int
    public_id: str
    source: str
    host: str
    demo: bool
    state: SessionState

    def need(self, need_id: str, kind: str, predicate: str, detail: str | None, since: int | None) -> Need:
        return Need(
            id=need_id,
            kind=kind,
            title=f"{project_name(self.state.cwd) or self.source} {predicate}",
            detail=detail,
            host=self.host,
            session_id=self.public_id,
            link=f"#/sessions/{self.public_id}",
            since=since,
            demo=self.demo,
        )


def sessions_in(db: Session, phase: str, now: int, *conditions: ColumnElement[bool]) -> list[Found]:
    """The latest first. What stopped before its host joined is history, which was dealt with long ago."""
    query = (
        select(SessionRow.id, SessionRow.public_id, SessionRow.source, Host.name, Host.demo, SessionRow.state)
        .join(Host)
        .where(SessionRow.listed_until >= now, SessionRow.phase == phase, *conditions)
        .where(Host.demo | (SessionRow.last_seen >= func.coalesce(Host.joined_at, 0)))
        .order_by(SessionRow.phase_since.desc(), SessionRow.id)
    )
    return [
        Found(session, public_id, source, host, demo, STATE.validate_json(state))
        for session, public_id, source, host, demo, state in db.execute(query)
    ]
