"""Finds the files that belong to a vault."""

import os
import stat
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from armillary.domain.vault.decoding import shown_path
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.markdown import MAX_PATH_BYTES
from armillary.domain.vault.parsing import SKILLS_FOLDER, skill_folder
from armillary.domain.vault.places import MEMORY_ROOT, on_memory_disk
from armillary.domain.vault.resolver import is_note
from armillary.domain.vault.roots import Roots


@dataclass(slots=True)
class Listing:
    """Both are keyed by the path as the disk spells it."""

    files: dict[str, str] = field(default_factory=dict)
    """A note's stamp, which any edit changes. Empty for an attachment."""
    problems: dict[str, str] = field(default_factory=dict)
    memory_at: str = ""
    """Where the scan met the memory folder inside the vault, and passed it by."""


Identity = tuple[int, int]


def identity_of(folder: Path) -> Identity | None:
    """The same through any link or mount, unlike its path. None if it is missing."""
    try:
        status = folder.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def stamp_of(status: os.stat_result) -> str:
    # The change time gives away an edit that kept the size and restored the modification time.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def changed_at_ns(stamp: str) -> int:
    return int(stamp.rpartition(":")[2])


@dataclass(frozen=True, slots=True)
class Scanner:
    root: Path
    flavour: Flavour
    exclude_dirs: Collection[str]
    other_root: Identity | None = None
    """A folder that has a scan of its own."""

    def scan(self, into: Listing, path: str = "", on_folder: Callable[[str], object] = lambda _: None) -> None:
        """Lists the file or the whole folder at `path`. `on_folder` hears of each folder before it is read."""
        if path and not self._is_reachable(path):
            return
        pending = [""] if not path else [path] if self._examine(path, None, into) else []
        while pending:
            folder = pending.pop()
            on_folder(folder)
            prefix = f"{folder}/" if folder else ""
            try:
                with os.scandir(f"{self.root}/{folder}") as entries:
                    pending += [prefix + e.name for e in entries if self._examine(prefix + e.name, e, into)]
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                if folder:
                    into.problems[folder] = f"the folder cannot be read ({error.strerror})"

    def _is_reachable(self, path: str) -> bool:
        folder = path.rpartition("/")[0]
        while folder:
            if not self._admits(folder, True) or os.path.islink(f"{self.root}/{folder}"):  # noqa: PTH114 - never raises
                return False
            if self.other_root and identity_of(self.root / folder) == self.other_root:
                return False
            folder = folder.rpartition("/")[0]
        return True

    def _admits(self, path: str, is_folder: bool) -> bool:
        name = path[path.rfind("/") + 1 :]
        if path.startswith(".claude"):
            if not is_folder:
                return skill_folder(path) is not None
            return path in (".claude", SKILLS_FOLDER) or (path == f"{SKILLS_FOLDER}/{name}" and name[0] != ".")
        if name[0] == "." or (is_folder and shown_path(name) in self.exclude_dirs):
            return False
        return not (self.flavour.hidden and self.flavour.hides(shown_path(path)))

    def _examine(self, path: str, entry: os.DirEntry[str] | None, into: Listing) -> bool:
        """Records a file, or says that this is a folder to enter."""
        note, identity = is_note(path), None
        try:
            if entry and not note and entry.is_file(follow_symlinks=False):
                mode, stamp = stat.S_IFREG, ""
            else:
                status = entry.stat(follow_symlinks=False) if entry else os.lstat(f"{self.root}/{path}")
                mode, stamp = status.st_mode, stamp_of(status) if note else ""
                identity = status.st_dev, status.st_ino
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError as error:
            if self._admits(path, False):
                into.problems[path] = f"it cannot be read ({error.strerror})"
            return False
        if not self._admits(path, stat.S_ISDIR(mode) or (stat.S_ISLNK(mode) and not note)):
            return False
        if len(shown_path(path).encode()) > MAX_PATH_BYTES:
            into.problems[path] = f"it is skipped, because its path is longer than {MAX_PATH_BYTES} bytes"
        elif stat.S_ISDIR(mode):
            if identity != self.other_root:
                return True
            into.memory_at = shown_path(path)
        elif stat.S_ISREG(mode):
            into.files[path] = stamp
        elif stat.S_ISLNK(mode):
            if self._leaves_vault(path):
                into.problems[path] = "it is a symbolic link out of the vault, and is not followed"
        elif note:
            into.problems[path] = "it is skipped, because it is not a regular file"
        return False

    def _leaves_vault(self, path: str) -> bool:
        return not Path(os.path.realpath(self.root / path)).is_relative_to(os.path.realpath(self.root))


@dataclass(frozen=True, slots=True)
class RootsScanner:
    """Scans the vault and the memory folder as one tree, in which the latter is the folder `MEMORY_ROOT`."""

    roots: Roots
    flavour: Flavour
    exclude_dirs: Collection[str]

    def scan(self, into: Listing, path: str = "", on_folder: Callable[[str], object] = lambda _: None) -> None:
        """As `Scanner.scan`. The path `""` is both roots."""
        if not on_memory_disk(path):
            vault = Scanner(self.roots.vault, self.flavour, self.exclude_dirs, identity_of(self.roots.memory))
            vault.scan(into, path, on_folder)
        if not path or on_memory_disk(path):
            self._scan_memory(into, path[len(MEMORY_ROOT) + 1 :], on_folder)

    def _scan_memory(self, into: Listing, path: str, on_folder: Callable[[str], object]) -> None:
        found = Listing()
        # The vault's exclusions are about the vault. They must not hide `documents` or `archive` here.
        memory = Scanner(self.roots.memory, Flavour(), (), identity_of(self.roots.vault))
        memory.scan(found, path, lambda folder: on_folder(f"{MEMORY_ROOT}/{folder}".rstrip("/")))
        into.files.update((f"{MEMORY_ROOT}/{name}", stamp) for name, stamp in found.files.items() if name[0] != ".")
        into.problems.update((f"{MEMORY_ROOT}/{name}", problem) for name, problem in found.problems.items())
