"""How many sessions have used each note."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from armillary.domain.files.models import FileUseRow
from armillary.domain.projects.atlas import Site
from armillary.domain.projects.lookup import current_atlas
from armillary.domain.sessions.models import SITE, SessionRow
from armillary.domain.use.schemas import NoteUse, Use
from armillary.domain.vault.decoding import nfc, shown_path
from armillary.domain.vault.models import NoteRow


class Visit(NamedTuple):
    path: str
    """The note's."""
    session: int
    at: int


def note_use(db: Session, vault: Path) -> Use:
    ids = {row.path: row.id for row in db.execute(select(NoteRow.path, NoteRow.id))}
    visits: dict[str, list[Visit]] = defaultdict(list)
    for visit in (*_of_own_files(db, vault), *_of_projects(db, {id_: path for path, id_ in ids.items()})):
        visits[visit.path].append(visit)
    return Use(
        notes=[
            NoteUse(id=ids[path], path=path, count=len({v.session for v in seen}), last_at=max(v.at for v in seen))
            for path, seen in sorted(visits.items())
            if path in ids
        ]
    )


def _of_own_files(db: Session, vault: Path) -> Iterator[Visit]:
    """Reads and writes of the note itself, by the path that the server has for the vault."""
    roots = {shown_path(folder.as_posix()).rstrip("/") + "/" for folder in (vault.absolute(), vault.resolve())}
    use = FileUseRow
    inside = or_(*(func.starts_with(use.path, root) for root in roots))
    query = select(use.path, use.session_id, func.max(use.at)).where(inside, use.machine.is_(None), ~use.pattern)
    for path, session, at in db.execute(query.group_by(use.path, use.session_id)):
        yield from (Visit(nfc(path.removeprefix(root)), session, at) for root in roots if path.startswith(root))


def _of_projects(db: Session, paths: dict[str, str]) -> Iterator[Visit]:
    """Reads and writes in the repo or folder that a note claims."""
    atlas = current_atlas(db)
    claimed = {found.place.key: found.note for found in map(atlas.match, atlas.chart.checkouts) if found.place}
    use = FileUseRow
    places = select(use.session_id, use.place, func.max(use.at).label("at")).where(use.place.is_not(None))
    used = places.group_by(use.session_id, use.place).subquery()
    for session, place, at, *site in db.execute(
        select(used, *SITE).join(SessionRow, SessionRow.id == used.c.session_id)
    ):
        own = atlas.match(Site(*site))
        note = own.note if own.place and own.place.key == place else claimed.get(place)
        if note is not None and note in paths:
            yield Visit(paths[note], session, at)
