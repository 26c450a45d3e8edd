"""Who works where: the last day's sessions by place, with the files that they are in."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import select, text
from sqlalchemy.orm import Session

from armillary.domain.files.collisions import collisions
from armillary.domain.files.schemas import FileInHand, Presence, Workplace, Workplaces
from armillary.domain.hosts.models import Host
from armillary.domain.projects.atlas import Atlas, Place, Site
from armillary.domain.projects.lookup import current_atlas
from armillary.domain.sessions.derive import STATE
from armillary.domain.sessions.fold.view import view
from armillary.domain.sessions.models import SITE, SessionRow

RECENT = 24 * 60 * 60_000
MAX_SESSIONS = 500
FILES_SHOWN = 5

_IN_HAND = text("""
    SELECT * FROM (
        SELECT *, count(*) OVER here AS total, bool_or(written) OVER here AS any_written,
               row_number() OVER (here ORDER BY collides DESC, written DESC, last_at DESC, place_path) AS rank
        FROM (
            SELECT session_id, place, place_path, bool_or(access = 'write') AS written, max(at) AS last_at,
                   max(path) AS path, session_id || ' ' || place_path = ANY(:contested) AS collides
            FROM file_uses WHERE session_id = ANY(:sessions) AND place IS NOT NULL AND at >= :since
            GROUP BY session_id, place, place_path
        ) files WINDOW here AS (PARTITION BY session_id, place)
    ) ranked WHERE rank <= :shown ORDER BY rank
""")


def _places(atlas: Atlas, site: Site, files: list[Any]) -> Iterable[tuple[Place, str | None]]:
    """A session is at its own place, and in any other known checkout where it wrote a file."""
    own = atlas.match(site)
    found = {own.place.key: (own.place, own.node)} if own.place else {}
    for file in files:
        if file.any_written and file.place not in found:
            place, _, node = atlas.match(Site(site.host, file.path))
            if place and place.key == file.place:
                found[place.key] = place, node
    return found.values()


def _urgency(session: Presence) -> tuple[bool, bool]:
    return not any(file.collides for file in session.files), session.state in ("stale", "ended")


def workplaces(db: Session, now: int) -> Workplaces:
    recent = select(SessionRow.id, SessionRow.public_id, SessionRow.source, SessionRow.state, Host.name, *SITE)
    recent = recent.join(Host).where(SessionRow.listed_until >= now, SessionRow.last_seen >= now - RECENT)
    recent = recent.where(SessionRow.prompt_count + SessionRow.tool_count > 0)
    order = (SessionRow.ended_at.is_not(None), SessionRow.last_seen.desc(), SessionRow.id)
    rows = db.execute(recent.order_by(*order).limit(MAX_SESSIONS)).all()
    contested = [f"{who.id} {path}" for each in collisions(db, now) for who in each.writers for path in each.paths]
    given = {"sessions": [row.id for row in rows], "contested": contested, "since": now - RECENT, "shown": FILES_SHOWN}
    in_hand = defaultdict(list)
    for file in db.execute(_IN_HAND, given):
        in_hand[file.session_id].append(file)

    atlas = current_atlas(db)
    places: dict[tuple[str, str | None], Workplace] = {}
    for session, public_id, source, state, host, *where in sorted(rows, key=lambda row: -row.id):
        card = view(STATE.validate_json(state), now, session_id=public_id, source=source, host=host)
        for place, node in _places(atlas, Site._make(where), in_hand[session]):
            files = [file for file in in_hand[session] if file.place == place.key]
            empty = Workplace(place=place.key, name=place.name, node_id=node, sessions=[])
            places.setdefault((place.key, node), empty).sessions.append(
                Presence(
                    **card.model_dump(include=set(Presence.model_fields), by_alias=False),
                    file_count=files[0].total if files else 0,
                    files=[
                        FileInHand(
                            path=file.place_path,
                            access="write" if file.written else "read",
                            last_at=file.last_at,
                            collides=file.collides,
                        )
                        for file in files
                    ],
                )
            )
    # Not by the time last heard, or busy sessions would keep changing places on the board.
    for workplace in places.values():
        workplace.sessions.sort(key=_urgency)
    return Workplaces(places=sorted(places.values(), key=lambda place: _urgency(place.sessions[0])))
