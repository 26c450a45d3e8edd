"""Tells a line that a person deleted from one that their editor never knew.

An editor that saves an old buffer drops the newer lines, and the bytes are the same as if they had been deleted.
But nobody deletes a line unread. So each version that we write gets an access time far in the past, and a hard
link that outlives its replacement. While that time stands, no other program has read the version.
"""

import os
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from armillary.domain.memory.saving import folder_of
from armillary.domain.memory.wording import text_hash

OWN_FOLDER = ".armillary"
_NEVER_NS = 978_307_200 * 10**9


class Sight(Enum):
    UNREAD = auto()
    READ = auto()
    """Or the file system does not say."""
    UNCLEAR = auto()
    """It was saved in place and read after that, which hides whether it was read before."""


def _link(path: str) -> str:
    return f"{OWN_FOLDER}/{text_hash(path)}"


def prepare(folder: int, drafted: str) -> bool:
    """Marks a draft as unread. False if reading a file leaves no trace here."""
    try:
        with os.fdopen(os.open(drafted, os.O_RDONLY, dir_fd=folder), "rb", buffering=0) as file:
            times = _NEVER_NS, os.fstat(file.fileno()).st_mtime_ns
            os.utime(file.fileno(), ns=times)
            file.read(1)
            if os.fstat(file.fileno()).st_atime_ns == _NEVER_NS:
                os.utime(file.fileno())
                return False
            os.utime(file.fileno(), ns=times)
    except OSError:
        return False
    return True


def keep(root: Path, path: str, folder: int, drafted: str) -> bool:
    """Links to a draft before it is installed, since its name may be an editor's a moment later."""
    try:
        with folder_of(root, _link(path), create=True) as (own, name):
            with suppress(FileNotFoundError):
                os.unlink(f"{name}.next", dir_fd=own)
            os.link(drafted, f"{name}.next", src_dir_fd=folder, dst_dir_fd=own)
    except OSError:
        return False
    return True


def adopt(root: Path, path: str) -> None:
    with suppress(OSError):
        (root / f"{_link(path)}.next").replace(root / _link(path))
        # Renaming does nothing if both names are of one file.
        (root / f"{_link(path)}.next").unlink(missing_ok=True)


def release(root: Path, path: str) -> None:
    for name in (_link(path), f"{_link(path)}.next"):
        with suppress(OSError):
            (root / name).unlink()


def sight(root: Path, path: str) -> Sight:
    """Of the version of that file which we wrote last."""
    try:
        status = (root / _link(path)).lstat()
    except OSError:
        return Sight.READ
    if status.st_atime_ns == _NEVER_NS:
        return Sight.UNREAD
    return (
        Sight.UNCLEAR if status.st_atime_ns > status.st_mtime_ns and _saved_in_place(root, path, status) else Sight.READ
    )


def _saved_in_place(root: Path, path: str, status: os.stat_result) -> bool:
    try:
        return os.path.samestat(status, (root / path).lstat())
    except OSError:
        return False
