"""Copies the memory folder into a backup, and puts a backup's in its place."""

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from armillary.domain.backups.archive import MEMORY, PIECE, Archive, Writer
from armillary.domain.memory.saving import TEMPORARY
from armillary.domain.memory.topics import DOCUMENTS
from armillary.domain.memory.witness import OWN_FOLDER
from armillary.domain.vault.decoding import open_file, shown_path
from armillary.infra.errors import UnavailableError
from armillary.infra.settings import get_settings

DRAFT = ".armillary-backup-"
_ARRIVING, _REPLACED = ".armillary-restoring", ".armillary-replaced-"
# A witness is a second name for a topic file, and means nothing as a copy.
_WITNESS = re.compile(rf"{re.escape(OWN_FOLDER)}/[0-9a-f]{{32}}(\.next)?")


def _is_not_memory(path: Path) -> bool:
    """By the folders themselves, since two mounts of one folder have different paths."""
    if path.name == "lost+found" or path.name.startswith((TEMPORARY, DRAFT, _ARRIVING, _REPLACED)):
        return True
    settings = get_settings()
    others = (settings.backup_folder, settings.data_dir)
    return path.is_dir() and any(other.exists() and other.samefile(path) for other in others)


def _entries(folder: Path) -> list[Path]:
    try:
        return [path for path in sorted(folder.iterdir()) if not _is_not_memory(path)]
    except FileNotFoundError:
        return []


def holds_files(folder: Path) -> bool:
    return any(not path.is_dir() or path.is_symlink() or holds_files(path) for path in _entries(folder))


@dataclass
class Copy:
    """In two parts, so that memory's writers wait only for the files that the database must agree with."""

    root: Path
    writer: Writer
    files: int = 0
    left_out: list[str] = field(default_factory=list)
    _later: list[Path] = field(default_factory=list)

    def facts(self) -> None:
        for path in self._readably(self.root):
            if f"{path.name}/" == DOCUMENTS or (path.name.startswith(".") and path.name != OWN_FOLDER):
                self._later.append(path)
            else:
                self._add(path)

    def the_rest(self) -> None:
        for path in self._later:
            self._add(path)

    def _readably(self, folder: Path) -> list[Path]:
        try:
            return _entries(folder)
        except OSError as error:
            raise _unreadable(folder, error) from None

    def _add(self, path: Path) -> None:
        name = path.relative_to(self.root).as_posix()
        if _WITNESS.fullmatch(name):
            return
        try:
            status = path.lstat()
            file = open_file(self.root, name) if stat.S_ISREG(status.st_mode) else None
        except FileNotFoundError:
            return
        except OSError as error:
            raise _unreadable(path, error) from None
        if file:
            with file:
                pieces = iter(partial(file.read, PIECE), b"")
                self.writer.add(MEMORY + name, pieces, status.st_mode & 0o777, status.st_mtime)
            self.files += 1
        elif stat.S_ISDIR(status.st_mode):
            self.writer.add_folder(MEMORY + name, status.st_mode & 0o777)
            for child in self._readably(path):
                self._add(child)
        else:
            self.left_out.append(shown_path(name))


def _unreadable(path: Path, error: OSError) -> UnavailableError:
    return UnavailableError(f"Cannot read {shown_path(str(path))} ({error.strerror}). Check its permissions.")


@contextmanager
def unpacked(archive: Archive, root: Path) -> Iterator[Path]:
    """Inside the memory folder, which may be a mount of its own: files can be renamed only within one."""
    arriving = root / _ARRIVING
    shutil.rmtree(arriving, ignore_errors=True)
    arriving.mkdir(parents=True)
    try:
        for name, member in archive.memory():
            path = arriving / name
            if member.isdir():
                path.mkdir(member.mode & 0o777 | 0o700, parents=True, exist_ok=True)
                continue
            with open(path, "xb", opener=partial(os.open, mode=member.mode & 0o777 | 0o400)) as file:
                file.writelines(archive.read(member))
                file.flush()
                os.fsync(file.fileno())
            os.utime(path, (member.mtime, member.mtime))
        yield arriving
    finally:
        shutil.rmtree(arriving, ignore_errors=True)


def _movable(folder: Path) -> Iterator[Path]:
    """A folder with the backups or the data below it stays, and only what else it holds is moved."""
    settings = get_settings()
    for path in _entries(folder):
        if any(other.is_relative_to(path) for other in (settings.backup_folder, settings.data_dir)):
            yield from _movable(path)
        else:
            yield path


def _arrivals(folder: Path, target: Path) -> Iterator[tuple[Path, Path]]:
    for path in sorted(folder.iterdir()):
        if path.is_dir() and (target / path.name).is_dir():
            yield from _arrivals(path, target / path.name)
        else:
            yield path, target / path.name


@contextmanager
def swapped_in(arriving: Path, root: Path, stamp: str) -> Iterator[Path | None]:
    """Yields the folder that has what was there before, if anything was. If the block raises, all is put back."""
    aside = Path(tempfile.mkdtemp(prefix=f"{_REPLACED}{stamp}-", dir=root))
    moves: list[tuple[Path, Path]] = []

    def move(source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        moves.append((source, target))
        source.rename(target)

    try:
        for path in list(_movable(root)):
            move(path, aside / path.relative_to(root))
        replaced = bool(moves)
        for source, target in list(_arrivals(arriving, root)):
            move(source, target)
        sync_folder(root)
        yield aside if replaced else None
    except BaseException:
        for source, target in reversed(moves):
            if not os.path.lexists(source):
                target.rename(source)
        raise
    finally:
        with suppress(OSError):
            aside.rmdir()


def sync_folder(folder: Path) -> None:
    """Some network file systems cannot."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
