"""The notes that agents' work has overtaken, and those long untouched. Private ones are among them."""

import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ARRAY, Text, any_, func, literal, select
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Session

from armillary.domain.files.models import FileUseRow
from armillary.domain.projects.atlas import Atlas, Site
from armillary.domain.projects.lookup import current_atlas
from armillary.domain.search.schemas import Filters
from armillary.domain.search.scope import conditions_of
from armillary.domain.sessions.models import SITE, SessionRow
from armillary.domain.staleness.citing import Written, cited_files, could_be, is_anchored, name_of
from armillary.domain.vault.decoding import decode
from armillary.domain.vault.grouping import TEMPLATE
from armillary.domain.vault.models import LinkRow, NodeRow, NoteRow
from armillary.domain.vault.places import MEMORY
from armillary.domain.vault.roots import roots_of
from armillary.domain.vault.scanning import stamp_of
from armillary.infra.settings import get_settings

UNTOUCHED_DAYS = 180
KEPT_NOTES = 100_000
DAY_MS = 86_400_000


class Change(NamedTuple):
    cited: str
    """The file, as the note writes it."""
    at: int
    session_id: str
    """The public id of the last session that wrote it."""


@dataclass(frozen=True, slots=True)
class StaleNote:
    id: str
    path: str
    title: str
    modified_at: int
    changes: list[Change]
    """The latest first. Empty for a note that is only old."""


class _Write(NamedTuple):
    file: Written
    host: int
    place: str | None
    project: str | None
    """The id of the note that claims its place."""
    at: int
    session_id: str


_cited: dict[bytes, tuple[str, int, frozenset[str]]] = {}


def _look_at(disk_path: bytes, indexed_stamp: str) -> tuple[int, frozenset[str]] | None:
    """When it was last modified, and what it cites. The disk is spared while the index has the stamp last seen."""
    known = _cited.get(disk_path)
    if known and known[0] == indexed_stamp:
        return known[1:]
    roots = roots_of(get_settings().vault)
    try:
        with roots.open(disk_path) as file:
            status = os.fstat(file.fileno())
        if known is None or known[0] != stamp_of(status):
            cited = cited_files(decode(roots.read(disk_path)).text)
            known = stamp_of(status), status.st_mtime_ns // 1_000_000, cited
            if len(_cited) >= KEPT_NOTES:
                _cited.clear()
            _cited[disk_path] = known
    except OSError:
        return None
    return known[1:]


def _last_writes(db: Session, atlas: Atlas, names: Collection[str]) -> dict[str, list[_Write]]:
    """By the file's name. One file of one repo has one entry, whichever hosts wrote it."""
    use = FileUseRow
    same_file = (use.place, func.coalesce(use.place_path, use.path))
    latest = (
        select(use.path, use.place, use.place_path, use.at, SessionRow.public_id, *SITE)
        .join(SessionRow, SessionRow.id == use.session_id)
        .where(use.access == "write", use.certain, ~use.pattern)
        .where(func.split_part(use.path, "/", -1) == any_(literal(list(names), ARRAY(Text))))
        .ext(distinct_on(*same_file))
        .order_by(*same_file, use.at.desc())
    )
    found = defaultdict(list)
    for path, place, inside, at, session_id, *site in db.execute(latest):
        match = atlas.match(own := Site._make(site))
        if not match.place or match.place.key != place:
            match = atlas.match(Site(own.host, path.rpartition("/")[0]))
        found[name_of(path)].append(_Write(Written(path, inside), own.host, place, match.note, at, session_id))
    return found


def _projects(db: Session, atlas: Atlas) -> dict[str, set[str]]:
    """By path: the projects that a note is, or else those that it links to."""
    claims = any_(literal([claim.node for claim in atlas.chart.claims], ARRAY(Text)))
    found = defaultdict(set)
    for path, node in db.execute(select(LinkRow.source, LinkRow.node).where(LinkRow.node == claims)):
        found[path].add(node or "")
    return found | {
        path: {id_} for path, id_ in db.execute(select(NoteRow.path, NoteRow.id).where(NoteRow.id == claims))
    }


def _last_change(cited: str, writes: list[_Write], projects: set[str], atlas: Atlas) -> Change | None:
    """Many repos have a `src/index.ts`, so a path from no fixed folder must be tied to one."""
    found = [write for write in writes if could_be(cited, write.file, atlas.chart.homes.get(write.host))]
    if not is_anchored(cited):
        if projects:
            found = [write for write in found if write.project in projects]
        elif "/" not in cited or len({write.place for write in found}) > 1:
            return None
    last = max(found, key=lambda write: write.at, default=None)
    return Change(cited, last.at, last.session_id) if last else None


def stale_notes(db: Session, now: int, *, days: int = UNTOUCHED_DAYS, folder: str | None = None) -> list[StaleNote]:
    """First the overtaken, by the number of changed files. Then those over `days` old, the best linked first."""
    notes = db.execute(
        select(NoteRow.id, NoteRow.path, NoteRow.title, NoteRow.disk_path, NoteRow.stamp)
        .outerjoin(NodeRow, NodeRow.id == NoteRow.id)
        .where(*conditions_of(Filters(folder=folder), public_only=False))
        .where(NoteRow.type != TEMPLATE, ~func.starts_with(NoteRow.path, f"{MEMORY}/"))
        .order_by(NodeRow.degree.desc().nulls_last(), NoteRow.path)
    ).all()
    seen = [(note, *looked) for note in notes if (looked := _look_at(note.disk_path, note.stamp))]
    atlas = current_atlas(db)
    writes = _last_writes(db, atlas, {name_of(path) for _, _, cited in seen for path in cited})
    projects, stale = _projects(db, atlas), []
    for note, modified_at, cited in seen:
        own = projects.get(note.path, set())
        last = (_last_change(path, writes[name_of(path)], own, atlas) for path in cited if name_of(path) in writes)
        changes = sorted((one for one in last if one and one.at > modified_at), key=lambda one: (-one.at, one.cited))
        if changes or now - modified_at > days * DAY_MS:
            stale.append(StaleNote(note.id, note.path, note.title, modified_at, changes))
    return sorted(stale, key=lambda note: -len(note.changes))
