"""What the indexer knows of the files, and how the disk has come to differ from it."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import structlog

from armillary.domain.vault.catalogue import Attachment, Edits, discard
from armillary.domain.vault.decoding import Decoded, decode, digest_of, nfc, read_bytes, unreadable
from armillary.domain.vault.parsing import Facts, ParsedNote, attachment_keys, parse_note
from armillary.domain.vault.places import on_memory_disk, path_of
from armillary.domain.vault.resolver import is_note
from armillary.domain.vault.scanning import Listing, RootsScanner, changed_at_ns

log = structlog.get_logger()
CLOCK_GRAIN_NS = 2_000_000_000
"""The coarsest file times in use. A second edit this soon after a read may leave the stamp as it was."""
AUDIT_FILES = 200


class File(NamedTuple):
    disk_path: str
    stamp: str = ""
    digest: str = ""


@dataclass(slots=True)
class Batch:
    """One pass's findings, keyed by the paths that the API uses."""

    notes: dict[str, ParsedNote] = field(default_factory=dict)
    attachments: dict[str, Attachment] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)
    restamped: list[str] = field(default_factory=list)
    """Notes whose content is as it was."""

    @property
    def edits(self) -> Edits:
        facts: dict[str, Facts | Attachment | None] = {path: note.facts for path, note in self.notes.items()}
        return facts | self.attachments | dict.fromkeys(self.removed)


class Inventory:
    def __init__(self, scanner: RootsScanner) -> None:
        self.scanner = scanner
        self.files: dict[str, File] = {}
        self._listing = Listing()
        self._spellings: dict[str, set[str]] = defaultdict(set)
        self._shadowed: set[str] = set()
        self._audit: list[str] = []

    def restore(self, files: dict[str, File]) -> None:
        """Starts from what an earlier run stored."""
        self.files = files
        for path, file in files.items():
            self._listing.files[file.disk_path] = file.stamp
            self._spellings[path].add(file.disk_path)

    def warnings(self) -> list[str]:
        found = [f"{path_of(path)}: {problem}" for path, problem in self._listing.problems.items()]
        twins = "another file's name differs from its own only in encoding, and is skipped; rename one"
        return found + [f"{path}: {twins}" for path in self._shadowed]

    def listed_under(self, files: Collection[str], folders: Collection[str]) -> set[str]:
        """The disk paths known so far that a scan of these files and folders would find again."""
        prefixes = tuple(f"{folder}/" if folder else "" for folder in folders)
        known = (self._listing.files, self._listing.problems)
        covered = {path for path in (*files, *folders) if any(path in group for group in known)}
        if prefixes:
            covered.update(path for group in known for path in group if path.startswith(prefixes))
        return covered

    def would_be_empty(self, covered: set[str], found: Listing) -> bool:
        """Whether the vault would, whatever the memory folder holds."""
        gone = (path in covered or on_memory_disk(path) for path in self._listing.files)
        return all(map(on_memory_disk, found.files)) and all(gone)

    @property
    def vault_is_empty(self) -> bool:
        return all(map(on_memory_disk, self._listing.files))

    def replace(self, covered: set[str], found: Listing) -> set[str]:
        """Takes in a scan, and returns the paths that seem to have changed."""
        for disk_path in covered:
            self._listing.problems.pop(disk_path, None)
        self._listing.problems.update(found.problems)
        suspects = set()
        for disk_path in covered - found.files.keys():
            if self._listing.files.pop(disk_path, None) is not None:
                suspects.add(path := path_of(disk_path))
                discard(self._spellings, path, disk_path)
        self._listing.files.update(found.files)
        for disk_path, stamp in found.files.items():
            path = path_of(disk_path)
            self._spellings[path].add(disk_path)
            known = self.files.get(path)
            if known is None or known.stamp != stamp or known.disk_path != disk_path:
                suspects.add(path)
        return suspects

    def next_audit(self) -> list[str]:
        """A few notes in turn, to be read whatever their stamps say: some mounts report no true times."""
        self._audit = self._audit or [path for path in self.files if is_note(path)]
        chosen, self._audit = self._audit[-AUDIT_FILES:], self._audit[:-AUDIT_FILES]
        return chosen

    def read(self, paths: Iterable[str], on_file: Callable[[], object]) -> Batch:
        batch = Batch()
        for path in paths:
            on_file()
            # Of two spellings of one name, the composed one wins.
            spellings = sorted(
                self._spellings.get(path, ()),
                key=lambda name: (name != path, name != nfc(name), name),
            )
            self._shadowed.discard(path)
            if spellings[1:]:
                self._shadowed.add(path)
            if not spellings:
                if self.files.pop(path, None):
                    batch.removed.append(path)
            elif is_note(path):
                self._read_note(path, spellings[0], batch)
            elif self.files.get(path) != (file := File(spellings[0])):
                self.files[path] = file
                batch.attachments[path] = Attachment(attachment_keys(path, self.scanner.flavour))
        return batch

    def _read_note(self, path: str, disk_path: str, batch: Batch) -> None:
        known, stamp = self.files.get(path), self._listing.files[disk_path]
        if stamp and abs(time.time_ns() - changed_at_ns(stamp)) < CLOCK_GRAIN_NS:
            stamp = ""
        data = failure = None
        try:
            data = read_bytes(*self.scanner.roots.locate(disk_path))
        except FileNotFoundError:
            # Gone since the scan, perhaps for the instant of a save. The next look at it decides.
            if known:
                self.files[path] = known._replace(stamp="")
            return
        except OSError as error:
            failure, stamp = unreadable(error), ""
        digest = failure or digest_of(data or b"")
        self.files[path] = file = File(disk_path, stamp, digest)
        if known is None or known.digest != digest or known.disk_path != disk_path:
            batch.notes[path] = self._parse(path, Decoded("", failure) if data is None else decode(data))
        elif known != file:
            batch.restamped.append(path)

    def _parse(self, path: str, content: Decoded) -> ParsedNote:
        try:
            return parse_note(path, content, self.scanner.flavour)
        except Exception:
            log.exception("a note could not be parsed", path=path)
            return parse_note(path, Decoded("", "its content could not be parsed"), self.scanner.flavour)
