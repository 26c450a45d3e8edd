"""Finds the folder behind a name in `~/.claude/projects`.

The name is the path with a dash for all but ASCII letters and digits, so `a/b`, `a-b` and `a.b` share one. It is
therefore never decoded: real paths are encoded and compared with it.
"""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from armillary_companion.scanning.files import read_text
from armillary_companion.sending.privacy import is_excluded

MAX_SLUG = 200
"""A longer one is cut here, and ends in a hash."""
_MAX_ENTRIES = 20_000
_MAX_VISITED = 200
_TRANSCRIPTS = 20
_HEAD_BYTES = 64 << 10
_CWD = re.compile(r'"cwd": ?("(?:[^"\\\n]|\\.){1,4096}")')


def slug_of(path: str) -> str:
    # JavaScript counts a character beyond the basic plane as two.
    return re.sub(r"[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", path)


def _slugs(path: str) -> set[str]:
    return {slug_of(path), slug_of(unicodedata.normalize("NFC", path))}


def _is_named(path: str, slug: str) -> bool:
    return any(own == slug or (len(own) > MAX_SLUG and slug.startswith(f"{own[:MAX_SLUG]}-")) for own in _slugs(path))


def _names(folder: Path) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entry.name for entry in islice(entries, _MAX_ENTRIES))
    except OSError:
        return []


def _recorded(project: Path) -> Iterator[Path]:
    """Where its sessions say that they worked, and the folders above: one in a repo uses the root's memory."""
    for name in [name for name in _names(project) if name.endswith(".jsonl")][:_TRANSCRIPTS]:
        with suppress(OSError, ValueError):
            if found := _CWD.search(read_text(project / name, _HEAD_BYTES)):
                cwd = Path(json.loads(found[1]))
                yield from (cwd, *cwd.parents) if cwd.is_absolute() and "\0" not in str(cwd) else ()


def _on_disk(slug: str) -> Iterator[Path]:
    """Enters only the folders whose own name the slug begins with."""
    drive = re.match(r"([A-Za-z])--", slug) if os.name == "nt" else None
    waiting = [Path(f"{drive[1]}:\\" if drive else "/")]
    for _ in range(_MAX_VISITED):
        if not waiting:
            return
        folder = waiting.pop()
        yield folder
        for path in (os.path.join(folder, name) for name in _names(folder)):  # noqa: PTH118 - far cheaper
            if any(f"{slug}-".startswith(f"{own}-") for own in _slugs(path)) and os.path.isdir(path):  # noqa: PTH112
                waiting.append(Path(path))


def folders_behind(project: Path) -> tuple[Path | None, set[Path]]:
    """The folder, unless there is none or a doubt, and every folder that has this name."""
    recorded, present = (
        {folder for folder in found if _is_named(str(folder), project.name)}
        for found in (_recorded(project), _on_disk(project.name))
    )
    likely = recorded or present
    return next(iter(likely)) if len(likely) == 1 else None, recorded | present


def _worktrees(repo: Path) -> Iterator[str]:
    for name in _names(repo / ".git" / "worktrees"):
        entry = repo / ".git" / "worktrees" / name
        with suppress(OSError):
            yield str((entry / read_text(entry / "gitdir").strip()).parent)


def may_hold_excluded(slug: str, folders: set[Path], excluded: list[str]) -> bool:
    """Whether a session in an excluded folder could have written this memory. A doubt counts as yes."""
    for folder in folders:
        # All the folders and worktrees of a repo share one memory.
        shared = [str(folder), *_worktrees(folder)] if os.path.lexists(folder / ".git") else []
        if any(is_excluded(each, excluded) for each in (str(folder), *shared)):
            return True
        if any(is_excluded(each, shared) for each in excluded):
            return True
    hidden = {own.lower() for each in excluded for form in (each, os.path.realpath(each)) for own in _slugs(form)}
    if folders:
        return slug.lower() in hidden
    return any(f"{slug.lower()}-".startswith(f"{own.rstrip('-')}-"[:MAX_SLUG]) for own in hidden)
