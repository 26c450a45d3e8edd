"""Who is in a place now, who was before, and the files that they wrote."""

from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from sqlalchemy import select, text
from sqlalchemy.orm import Session

from armillary.domain.briefing.crew import RECENT, Member
from armillary.domain.briefing.discretion import private_paths
from armillary.domain.briefing.page import FILES_SHOWN, Contest, Work
from armillary.domain.files.collisions import WINDOW, collisions
from armillary.domain.sessions.derive import STATE
from armillary.domain.sessions.fold.view import view
from armillary.domain.sessions.models import SessionRow

MAX_CONTESTS = 50
MAX_EARLIER = 4

_WRITTEN = text("""
    SELECT session_id, place_path, total FROM (
        SELECT session_id, place_path, count(*) OVER own AS total,
               row_number() OVER (own ORDER BY max(at) DESC, place_path) AS rank
        FROM file_uses
        WHERE session_id = ANY(:sessions) AND place = :place AND access = 'write' AND certain AND at >= :since
        GROUP BY session_id, place_path WINDOW own AS (PARTITION BY session_id)
    ) ranked WHERE rank <= :shown ORDER BY rank
""")


class Activity(NamedTuple):
    contests: list[Contest]
    present: list[Work]
    earlier: list[Work]


def _contests(db: Session, place: str, crew: list[Member], now: int) -> list[Contest]:
    """Those that the asker is part of come first."""
    members = {member.id: member for member in crew}
    writers = defaultdict[str, set[int]](set)
    for collision in collisions(db, now):
        for path in collision.paths if collision.place == place else ():
            writers[path].update(writer.id for writer in collision.writers if writer.id in members)
    contests = []
    for path, sessions in writers.items():
        others = [members[session].who for session in sorted(sessions) if not members[session].is_asker]
        if others and len(sessions) > 1:
            contests.append(Contest(path, others, with_asker=len(others) < len(sessions)))
    return sorted(contests, key=lambda contest: (not contest.with_asker, contest.path))[:MAX_CONTESTS]


def activity_in(db: Session, place: str, crew: list[Member], now: int) -> Activity:
    others = [member for member in crew if not member.is_asker]
    awake = [member.id for member in others if member.is_open and member.last_seen >= now - WINDOW]
    stored = select(SessionRow.id, SessionRow.state).where(SessionRow.id.in_(awake))
    states = {
        session: view(STATE.validate_json(state), now, session_id="", source="", host="").state
        for session, state in db.execute(stored)
    }
    files, totals = defaultdict[int, list[str]](list), {}
    given = {"sessions": [member.id for member in others], "place": place, "since": now - RECENT, "shown": FILES_SHOWN}
    for session, path, total in db.execute(_WRITTEN, given):
        files[session].append(path)
        totals[session] = total
    contests = _contests(db, place, crew, now)
    hidden = private_paths(db, place, {*chain(*files.values()), *(contest.path for contest in contests)})

    present, earlier = [], []
    for member in others:
        shown = [path for path in files[member.id] if path not in hidden]
        count = totals.get(member.id, 0) - len(files[member.id]) + len(shown)
        work = Work(member.who, member.last_seen, states.get(member.id, "ended"), shown, count)
        if work.state != "ended":
            present.append(work)
        elif shown:
            earlier.append(work)
    return Activity([contest for contest in contests if contest.path not in hidden], present, earlier[:MAX_EARLIER])
