"""Where each tool keeps its skills, agents and commands, and where repos lie under a root."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

MAX_ENTRIES = 2_000
"""Of one folder."""
MAX_FOLDERS = 200
"""Of one shelf. Links can make a few folders look like millions."""
MAX_SEARCHED = 20_000
"""Folders under one root."""
ROOT_DEPTH = 4
_NEVER_REPOS = ("node_modules", "Library", "AppData")

Warn = Callable[[Path, object], None]


class Shelf(NamedTuple):
    tool: str
    kind: str
    folder: str
    suffix: str = ".md"
    global_only: bool = False


FOLDERS = {"claude": ".claude", "codex": ".codex", "gemini": ".gemini", "shared": ".agents"}
SHELVES = (
    Shelf("claude", "agent", "agents"),
    Shelf("claude", "command", "commands"),
    Shelf("claude", "skill", "skills"),
    Shelf("codex", "agent", "agents", ".toml"),
    Shelf("codex", "command", "prompts", global_only=True),
    Shelf("codex", "skill", "skills"),
    Shelf("gemini", "agent", "agents"),
    Shelf("gemini", "command", "commands", ".toml"),
    Shelf("gemini", "skill", "skills"),
    Shelf("shared", "skill", "skills"),
)
MEMORY = Shelf("claude", "memory", "memory")
"""In each of the `remembering` folders."""


def _entries(folder: Path, warn: Warn) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in islice(entries, MAX_ENTRIES + 1))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        warn(folder, error)
        return []
    if len(names) > MAX_ENTRIES:
        warn(folder, f"only {MAX_ENTRIES:,} of its entries are looked at")
    return [folder / name for name in names if not name.startswith(".")]


def remembering(claude: Path, warn: Warn) -> list[Path]:
    """The folders of the projects that Claude Code has a memory of."""
    return [each for each in _entries(claude / "projects", warn) if os.path.isdir(each / MEMORY.folder)]  # noqa: PTH112


def files_on(shelf: Shelf, base: Path, warn: Warn) -> Iterator[tuple[Path, str]]:
    """Each file, with the name that its place gives it. A nested command is called `folder:name`."""
    top = base / shelf.folder
    if shelf.kind == "skill":
        files = (folder / "SKILL.md" for folder in _entries(top, warn))
        yield from ((file, file.parent.name) for file in files if os.path.lexists(file))
        return
    waiting, entered = deque([top]), {os.path.realpath(top)}
    while waiting:
        for path in _entries(waiting.popleft(), warn):
            if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
                if (real := os.path.realpath(path)) not in entered and len(entered) < MAX_FOLDERS:
                    entered.add(real)
                    waiting.append(path)
            elif path.suffix.lower() == shelf.suffix:
                nested = path.relative_to(top).parts[:-1] if shelf.kind == "command" else ()
                yield path, ":".join((*nested, path.stem))


def search_root(root: Path, skip: Callable[[Path], bool], warn: Warn) -> Iterator[tuple[Path, bool]]:
    """Each folder looked at, and whether it is a project: it has `.git` or a tool's folder. A repo is not entered."""
    waiting, entered, home = deque([(root, 0)]), set(), Path.home()
    while waiting:
        folder, depth = waiting.popleft()
        if not os.path.isdir(folder) or skip(folder) or (real := os.path.realpath(folder)) in entered:  # noqa: PTH112
            continue
        entered.add(real)
        if len(entered) > MAX_SEARCHED:
            warn(root, f"only {MAX_SEARCHED:,} of its folders are searched")
            return
        is_repo = os.path.lexists(folder / ".git")
        yield folder, folder != home and (is_repo or any(os.path.lexists(folder / name) for name in FOLDERS.values()))
        if depth < ROOT_DEPTH and not (is_repo and depth):
            waiting += ((path, depth + 1) for path in _entries(folder, warn) if path.name not in _NEVER_REPOS)
