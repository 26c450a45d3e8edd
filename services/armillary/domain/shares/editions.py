"""The notes of one share, as a vault of their own. All that a guest is told is worked out from these alone.

Each request looks at the files again, since the index may be behind them. What is remembered is only the work
on a note whose text and surroundings are as they were.
"""

import posixpath
import threading
from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import cache, cached_property, partial

from sqlalchemy import ColumnElement, and_, func, select
from sqlalchemy.orm import Session

from armillary.domain.search.models import SearchNote
from armillary.domain.search.privacy import in_private_folder
from armillary.domain.search.public import PublicFile, Screen
from armillary.domain.shares.extent import Extent
from armillary.domain.shares.freshness import Reading
from armillary.domain.shares.leaves import Leaf, make_leaf
from armillary.domain.vault.decoding import digest_of
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.lookup import resolve_targets
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.models import IndexState, LinkRow, NoteRow
from armillary.domain.vault.places import in_memory
from armillary.domain.vault.render.library import Found
from armillary.domain.vault.roots import roots_of
from armillary.infra.errors import NotFoundError, UnavailableError
from armillary.infra.settings import get_settings

MAX_NOTES = 2_000
MAX_CHARACTERS = 10_000_000
REMEMBERED_EDITIONS = 32
REMEMBERED_CHARACTERS = 2 * MAX_CHARACTERS
DEAD_LINK = "This link does not work. It may have expired, or been withdrawn."
OUT_OF_REACH = "These notes cannot be reached just now. Try again in a moment."


@dataclass(frozen=True)
class Edition:
    extent: Extent
    flavour: Flavour
    leaves: dict[str, Leaf]
    """By their paths in the vault, in order."""
    files: dict[str, tuple[bytes, str]]
    """The disk path and digest that each was made from."""
    bases: dict[str, Hashable]
    """All else that each depends on."""
    withheld: list[str]
    over_limit: int
    characters: int
    reading: Reading

    @cached_property
    def attachments(self) -> dict[str, str]:
        """The address of each, which is its name after a number that tells namesakes apart."""
        namesakes: dict[str, list[str]] = defaultdict(list)
        for path in dict.fromkeys(path for leaf in self.leaves.values() for path in leaf.contents.attachments):
            namesakes[posixpath.basename(path)].append(path)
        return {path: f"{n}/{name}" for name, paths in namesakes.items() for n, path in enumerate(paths, 1)}

    @cached_property
    def version(self) -> str:
        return digest_of(repr([(path, leaf.version) for path, leaf in self.leaves.items()]).encode())


_remembered: dict[Extent, Edition] = {}
_lock = threading.Lock()


def within(extent: Extent) -> ColumnElement[bool]:
    low, high = extent.bounds
    return and_(NoteRow.path >= low, NoteRow.path < high)


def last_edition(extent: Extent) -> Edition | None:
    """It may be out of date."""
    return _remembered.get(extent)


def guest_edition(db: Session, extent: Extent) -> Edition:
    """A share with nothing to show is a dead link like any other, unless its files may be in the middle of a save."""
    edition = edition_of(db, extent)
    if edition.leaves:
        # Only the indexer can tell an edit of a single note from another note in its place.
        if (
            extent.kind == "note"
            and db.scalar(select(NoteRow.digest).where(within(extent))) != edition.files[extent.path][1]
        ):
            raise UnavailableError(OUT_OF_REACH)
        return edition
    roots = roots_of(get_settings().vault)
    for disk_path in db.scalars(select(NoteRow.disk_path).where(within(extent)).limit(MAX_NOTES)):
        try:
            roots.open(disk_path).close()
        except OSError:
            continue
        raise NotFoundError(DEAD_LINK)
    raise UnavailableError(OUT_OF_REACH)


def edition_of(db: Session, extent: Extent) -> Edition:
    settings, last, private_names = get_settings(), last_edition(extent), _private_names(db)
    reading = Reading(
        (settings.vault, tuple(settings.private_folders), db.scalar(select(IndexState.revision)), private_names)
    )
    if last and last.reading.holds(reading.basis):
        return last
    rows = list(db.scalars(select(NoteRow).where(within(extent)).order_by(NoteRow.path).limit(MAX_NOTES)))
    files: dict[str, PublicFile] = {}
    withheld, characters = [], 0
    for row in rows:
        if row.excluded or (file := reading.public_file(row.path, row.disk_path)) is None:
            withheld.append(row.path)
        elif characters + len(file.text) > MAX_CHARACTERS:
            break
        else:
            files[row.path], characters = file, characters + len(file.text)
    over_limit = db.scalars(select(func.count()).where(within(extent))).one() - len(files) - len(withheld)

    screen, surroundings = Screen(db), _surroundings(db, extent, files, reading, private_names)
    edition = Edition(extent, screen.flavour, {}, {}, {}, withheld, over_limit, characters, reading)
    for row in rows:
        if (file := files.get(path := row.path)) is None:
            continue
        edition.files[path] = row.disk_path, file.digest
        edition.bases[path] = basis = (file.digest, row.digest, screen.flavour, *surroundings[path])
        if last and last.bases.get(path) == basis:
            edition.leaves[path] = last.leaves[path]
        elif note := screen.note(row, file):
            resolve = partial(_resolve, db, screen.flavour, files.keys(), path)
            edition.leaves[path] = make_leaf(path, note.text, screen.flavour, resolve)
    _remember(edition)
    return edition


def _private_names(db: Session) -> str:
    """A link that finds nothing may still name a private note, by a title or an alias, wherever that lies."""
    names = func.concat(NoteRow.path, NoteRow.title, NoteRow.aliases)
    private = select(func.sum(func.hashtextextended(names, 0)))
    return str(db.scalar(private.where(SearchNote.path == NoteRow.path, SearchNote.private)))


def _surroundings(
    db: Session, extent: Extent, shown: Collection[str], reading: Reading, private_names: str
) -> dict[str, list[Hashable]]:
    """For each note, what decides whether each of its links is followed, left as words or masked."""
    folders = tuple(get_settings().private_folders)
    is_public = cache(lambda path, disk_path: reading.public_file(path, disk_path) is not None)
    low, high = extent.bounds
    links = select(LinkRow.source, LinkRow.target, NoteRow.disk_path).outerjoin(NoteRow, NoteRow.path == LinkRow.target)
    links = links.where(LinkRow.source >= low, LinkRow.source < high, LinkRow.source <= max(shown, default=""))
    found: dict[str, list[Hashable]] = defaultdict(lambda: [folders])
    for source, target, disk_path in db.execute(links.order_by(LinkRow.source, LinkRow.position)):
        if target is None:
            found[source].append(private_names)
        elif disk_path is None or target in shown:
            found[source].append(target)
        else:
            found[source].append(is_public(target, disk_path))
    return found


def _resolve(
    db: Session, flavour: Flavour, shown: Collection[str], source: str, targets: Collection[Target]
) -> dict[Target, Found]:
    """A link means what it means to the owner. One that leads out of the share finds nothing, as a broken one does."""
    return {
        target: Found("note" if file.id else "attachment", file.path)
        for target, file in resolve_targets(db, source, targets, flavour).items()
        if (file.path in shown if file.id else _may_attach(file.path, flavour))
    }


def _may_attach(path: str, flavour: Flavour) -> bool:
    """A canvas or a base names and quotes other notes, private ones too, and an Org page is a note itself."""
    is_page = path.lower().endswith((".canvas", ".base", *([".org"] if flavour.logseq else [])))
    return not (is_page or in_memory(path) or in_private_folder(path, get_settings().private_folders))


def _remember(edition: Edition) -> None:
    with _lock:
        _remembered.pop(edition.extent, None)
        _remembered[edition.extent] = edition
        while (
            len(_remembered) > REMEMBERED_EDITIONS
            or sum(each.characters for each in _remembered.values()) > REMEMBERED_CHARACTERS
        ):
            del _remembered[next(iter(_remembered))]
