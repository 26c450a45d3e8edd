"""Where Claude Code, Codex and Gemini CLI keep their transcripts."""

from __future__ import annotations

import json
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from armillary_companion.agents import AGENTS
from armillary_companion.state import Config
from armillary_companion.transcripts.lines import read_piece
from armillary_companion.transcripts.privacy import folders_in
from armillary_companion.transcripts.streams import Mark, Piece, Stream

_FOLDERS = {"claude": ("projects",), "codex": ("sessions", "archived_sessions"), "gemini": ("tmp",)}
_MAX_DEPTH = 6
_HEAD = 256 * 1024
_SESSION = re.compile(rb'"session_?[iI]d": ?"([^"\\]{1,200})"')


def _head(path: Path) -> bytes:
    """Only a regular file is opened: a pipe in its place would hang the sender."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_HEAD)
    return b""


def _gemini_folder(root: Path, project: str) -> str | None:
    """Its chats do not say where they were held."""
    if marked := _head(root / project / ".project_root").decode(errors="replace").strip():
        return marked
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        projects = json.loads(_head(root.parent / "projects.json"))["projects"]
        return next((str(folder) for folder, name in projects.items() if name == project), None)
    return None


class _File(NamedTuple):
    tool: str
    root: Path
    path: str
    """From the root, with slashes."""

    def _belonging(self) -> tuple[tuple[str, ...], str | None]:
        """Its sessions and its folder. A subagent's file has its parent's."""
        parts = self.path.split("/")
        if self.tool == "gemini" and len(parts) > 3:
            return (parts[2],), _gemini_folder(self.root, parts[0])
        parent = self.tool == "claude" and len(parts) > 2 and _head(self.root / parts[0] / f"{parts[1]}.jsonl")
        head = parent or _head(self.root / self.path)
        sessions = tuple(found[1].decode(errors="replace") for found in [_SESSION.search(head)] if found)
        if self.tool == "gemini":
            return sessions, _gemini_folder(self.root, parts[0])
        return sessions, next(folders_in(head), None)

    def read(self, mark: Mark, budget: int) -> Piece:
        with (self.root / self.path).open("rb") as file:
            piece = read_piece(file, mark, budget)
        sessions, folder = self._belonging()
        return piece._replace(sessions=sessions, folder=folder)

    def look(self) -> Stream | None:
        try:
            found = os.lstat(f"{self.root}/{self.path}")
        except OSError:
            return None
        if not stat.S_ISREG(found.st_mode):
            return None
        # Codex moves a rollout when it is archived, and its name alone is unique.
        name = self.path.rpartition("/")[2] if self.tool == "codex" else self.path
        signature = f"{found.st_size}:{found.st_mtime_ns}"
        return Stream(AGENTS[self.tool].source, name, found.st_mtime, signature, self.read, self.look)


def _walk(root: Path, tool: str, below: str = "", depth: int = 0) -> Iterator[str]:
    try:
        with os.scandir(f"{root}/{below}") as listing:
            entries = [(entry.name, entry.is_dir(follow_symlinks=False)) for entry in listing]
    except OSError:
        return
    for name, is_folder in entries:
        if tool == "gemini" and depth < 2 and not (is_folder and (depth == 0 or name == "chats")):
            continue
        if is_folder and depth < _MAX_DEPTH and name not in ("tool-results", "memory"):
            yield from _walk(root, tool, f"{below}{name}/", depth + 1)
        elif name.endswith((".jsonl", ".meta.json")):
            yield below + name


def transcript_files(config: Config) -> Iterator[Stream]:
    """Of the agents that have our hooks."""
    for tool, home in config.hooks.items():
        for root in (Path(home, folder) for folder in _FOLDERS.get(tool, ())):
            yield from filter(None, (_File(tool, root, path).look() for path in _walk(root, tool)))
