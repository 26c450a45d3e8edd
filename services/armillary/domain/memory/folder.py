"""Lists the topic files, and tells an emptied folder from a mount that has dropped."""

import os
import stat
import time
from dataclasses import dataclass, field
from pathlib import Path

from armillary.domain.memory.topics import DOCUMENTS, is_topic_path
from armillary.domain.memory.witness import OWN_FOLDER
from armillary.domain.vault.decoding import shown_path
from armillary.domain.vault.scanning import changed_at_ns, stamp_of

MAX_PATH_BYTES = 1_000
SETTLED_NS = 2 * 10**9


@dataclass
class Survey:
    identity: str | None = None
    """None if the folder cannot be listed."""
    marked: bool = False
    """It holds our hidden folder, so it is the real one even with no topic left."""
    stamps: dict[str, str] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)
    """Files and folders whose facts, if any are known, stay as they were."""


def trusted(stamp: str) -> str:
    """Empty for a file so fresh that another save could leave the same stamp."""
    return stamp if time.time_ns() - changed_at_ns(stamp) > SETTLED_NS else ""


def _examine(path: str, entry: os.DirEntry[str], found: Survey) -> None:
    status = entry.stat(follow_symlinks=False)
    is_folder = stat.S_ISDIR(status.st_mode)
    if f"{path}/" == DOCUMENTS or not (is_folder or is_topic_path(path)):
        return
    if os.fsencode(path).decode(errors="replace") != path or len(path.encode()) > MAX_PATH_BYTES:
        found.problems[shown_path(path)[:200]] = "Its name is too long, or is not UTF-8. Rename it."
    elif is_folder:
        found.folders.append(path)
    elif stat.S_ISREG(status.st_mode):
        found.stamps[path] = stamp_of(status)
    else:
        found.problems[path] = "It is a link or a special file, and is not read."


def survey(root: Path) -> Survey:
    found = Survey(folders=[""])
    for folder in found.folders:
        try:
            with os.scandir(root / folder) as entries:
                for entry in entries:
                    found.marked |= not folder and entry.name == OWN_FOLDER
                    try:
                        if not entry.name.startswith("."):
                            _examine(f"{folder}/{entry.name}".removeprefix("/"), entry, found)
                    except FileNotFoundError:
                        continue
            if not folder:
                status = root.stat()
                found.identity = f"{status.st_dev}:{status.st_ino}:{found.marked}"
        except OSError as error:
            if not folder:
                return Survey()
            if not isinstance(error, FileNotFoundError):
                found.problems[folder] = f"The folder cannot be read ({error.strerror})."
    return found
