"""A vault as the rules see it. It reads no file itself, and an edit costs only the notes that it changed."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from armillary.domain.lint import roles
from armillary.domain.lint.anchors import Miss, find_misses
from armillary.domain.lint.locating import Written, written_links
from armillary.domain.lint.sheets import Sheet
from armillary.domain.lint.suggesting import Suggester
from armillary.domain.vault.catalogue import Attachment, Catalogue
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.grouping import TEMPLATE, Grouping
from armillary.domain.vault.parsing import Facts, skill_folder, split_note
from armillary.domain.vault.places import in_memory


@dataclass(frozen=True, slots=True)
class Disk:
    text_of: Callable[[str], str]
    """Empty for a note that cannot be read."""
    has: Callable[[str], bool]
    """Whether anything is at a path from the vault's root, even a folder or a file that the index leaves out."""


class Corpus:
    def __init__(self, flavour: Flavour, folder_types: Mapping[str, str], disk: Disk) -> None:
        self.flavour, self.disk = flavour, disk
        self.catalogue = Catalogue(flavour)
        self.sheets: dict[str, Sheet] = {}
        self.attachments: set[str] = set()
        self.problems: dict[str, str] = {}
        """Why a file or a folder could not be read."""
        self.prose: set[str] = set()
        """The notes that are checked, less templates."""
        self.standalone: set[str] = set()
        """Those of them that need no link: journals, skills, and files such as a licence."""
        self._grouping = Grouping(folder_types)
        self._suggester: Suggester | None = None

    def is_checked(self, path: str) -> bool:
        """The memory folder and the vault's excluded files are only link targets."""
        return not in_memory(path) and not self.flavour.excludes(path)

    def apply(self, edits: Mapping[str, Sheet | Attachment | None]) -> None:
        entries: dict[str, Facts | Attachment | None] = {}
        for path, entry in edits.items():
            old = self.sheets.pop(path, None)
            for group in (self.attachments, self.prose, self.standalone):
                group.discard(path)
            if isinstance(entry, Sheet):
                self._add(path, entry)
            elif entry:
                self.attachments.add(path)
            entries[path] = entry.facts if isinstance(entry, Sheet) else entry
            if not (old and isinstance(entry, Sheet) and _names(old) == _names(entry)):
                self._suggester = None
        self.catalogue.apply(entries)

    def _add(self, path: str, sheet: Sheet) -> None:
        self.sheets[path] = sheet
        is_template = roles.in_templates(path) or self._grouping.type_of(path, sheet.facts) == TEMPLATE
        if self.is_checked(path) and not is_template:
            self.prose.add(path)
            if skill_folder(path) or roles.is_journal(path) or roles.is_found_by_name(path):
                self.standalone.add(path)

    @property
    def suggester(self) -> Suggester:
        if self._suggester is None:
            notes = {path: self.sheets[path] for path in self.prose}
            others = self.attachments | (self.sheets.keys() - self.prose)
            self._suggester = Suggester(notes, others, logseq=self.flavour.logseq)
        return self._suggester

    def flavour_of(self, path: str) -> Flavour:
        return Flavour() if in_memory(path) else self.flavour

    def written(self, path: str) -> list[Written]:
        sheet = self.sheets[path]
        if sheet.written is None:
            sheet.written = written_links(self.disk.text_of(path), sheet.facts, self.flavour_of(path))
        return sheet.written

    def misses(self, path: str, subpaths: Collection[str]) -> Mapping[str, Miss | None]:
        known, flavour = self.sheets[path].misses, self.flavour_of(path)
        if new := [subpath for subpath in subpaths if subpath not in known]:
            known.update(find_misses(split_note(self.disk.text_of(path), flavour).body, flavour, new))
        return known


def _names(sheet: Sheet) -> object:
    return sheet.aliases, sheet.titles, sheet.facts.type
