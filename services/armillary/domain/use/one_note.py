"""Who has used one note, and with which others."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from armillary.domain.flows.listing import flow_rows
from armillary.domain.hosts.models import Host
from armillary.domain.sessions.models import SessionRow
from armillary.domain.use.schemas import Companion, How, NoteUsers, User
from armillary.domain.use.together import chosen_by_session
from armillary.domain.use.visits import Among, Visit, one_of, visits
from armillary.domain.vault.decoding import nfc
from armillary.domain.vault.models import NoteRow
from armillary.infra.errors import InvalidInputError, NotFoundError

COMPANIONS = 8
_CURSOR = re.compile(r"(\d{1,15})-(\d{1,9})", re.ASCII)
Who = tuple[int, int | str]


def _companions(db: Session, vault: Path, path: str, own: list[Visit]) -> list[Companion]:
    sessions = {visit.session for visit in own if isinstance(visit.session, int)}
    found = visits(db, vault, Among(sessions=sessions)) if sessions else []
    counts = Counter(other for paths in chosen_by_session(found) if path in paths for other in paths - {path})
    best = sorted(counts, key=lambda other: (-counts[other], other))[:COMPANIONS]
    notes = db.execute(select(NoteRow.path, NoteRow.id, NoteRow.title).where(NoteRow.path.in_(best)))
    return [
        Companion(id=note.id, path=note.path, title=note.title, sessions=counts[note.path])
        for note in sorted(notes, key=lambda note: best.index(note.path))
    ]


def _page(last_at: dict[Who, int], limit: int, after: str | None) -> tuple[list[Who], str | None]:
    """The cursor is a time and how many of that time are done, since not every user has an id."""
    ranked = sorted(last_at, key=lambda who: (-last_at[who], who[0], str(who[1])))
    start = 0
    if after is not None:
        if not (cursor := _CURSOR.fullmatch(after)):
            raise InvalidInputError("after is not valid. Pass the `next` of the page before.")
        times = list(last_at.values())
        start = sum(at > int(cursor[1]) for at in times) + min(int(cursor[2]), times.count(int(cursor[1])))
    page, end = ranked[start : start + limit], start + limit
    if end >= len(ranked):
        return page, None
    at = last_at[page[-1]]
    return page, f"{at}-{sum(last_at[who] == at for who in ranked[:end])}"


def note_users(db: Session, vault: Path, note: str, limit: int, after: str | None = None) -> NoteUsers:
    """`note` is an id or a path."""
    named = select(NoteRow.path).where(or_(NoteRow.id == nfc(note), NoteRow.path == nfc(note)))
    if (path := db.scalar(named.order_by(func.length(NoteRow.path)).limit(1))) is None:
        raise NotFoundError(f"There is no note {note}.")
    own = visits(db, vault, Among(note=path))
    ways = defaultdict[Who, Counter[How]](Counter)
    last_at = defaultdict[Who, int](int)
    for visit in own:
        who = visit.host, visit.session
        ways[who][visit.how] += visit.times
        last_at[who] = max(last_at[who], visit.at)
    page, following = _page(last_at, limit, after)
    rows = flow_rows(db, one_of(SessionRow.id, [id_ for _, id_ in page if isinstance(id_, int)]), limit)
    hosts = dict(db.execute(select(Host.id, Host.name)).all())
    return NoteUsers(
        path=path,
        count=len(ways),
        by_way=Counter(how for its in ways.values() for how in its),
        by_host=dict(Counter(hosts[host] for host, _ in ways).most_common()),
        together=[] if after else _companions(db, vault, path, own),
        users=[
            User(
                session=rows.get(session) if isinstance(session, int) else None,
                host=hosts[host],
                ways=ways[host, session],
                last_at=last_at[host, session],
            )
            for host, session in page
        ],
        next=following,
    )
