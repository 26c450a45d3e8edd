"""One scan of this host, within the limits that the server sets."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from armillary_companion.masking import mask
from armillary_companion.scanning.files import declared_name, read_text, skill_overrides
from armillary_companion.scanning.layout import FOLDERS, MEMORY, SHELVES, Shelf, files_on, remembering, search_root
from armillary_companion.scanning.slugs import folders_behind, may_hold_excluded
from armillary_companion.scrubbing import scrub_text, storable
from armillary_companion.sending.privacy import is_excluded
from armillary_companion.sending.repos import find_repo
from armillary_companion.state import Config

MAX_REPOS = 1_000
MAX_ASSETS = 5_000
MAX_MEMORIES = 2_000
MAX_TEXT = 64_000
MAX_ALL_TEXT = 6 << 20
"""In bytes of JSON."""
MAX_WARNINGS = 100


class Scan:
    """Run `steps` to its end, and then send `body`."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._paths: set[Path] = set()
        self._text_left = MAX_ALL_TEXT
        self._warnings: dict[str, None] = {}
        self._tools: list[str] = []
        self._global: list[dict[str, Any]] = []
        self._repos: list[dict[str, Any]] = []
        self._memories: list[dict[str, Any]] = []
        self._memories_left = MAX_MEMORIES
        self._overrides: dict[str, object] = {}

    def body(self) -> bytes:
        found = {"tools": self._tools, "assets": self._global, "repos": self._repos, "memories": self._memories}
        found["warnings"] = list(self._warnings)[:MAX_WARNINGS]
        return storable(json.dumps(found, ensure_ascii=False, separators=(",", ":"))).encode()

    def steps(self, worked_in: Iterable[str]) -> Iterator[None]:
        """Pauses after each file or folder, so that events need not wait for the whole."""
        bases = {tool: Path(self._config.hooks.get(tool) or Path.home() / name) for tool, name in FOLDERS.items()}
        self._tools = [tool for tool, base in bases.items() if os.path.isdir(base) and not self._hidden(base)]  # noqa: PTH112
        if "shared" not in self._tools and {"codex", "gemini"}.intersection(self._tools):
            self._tools.append("shared")
        self._overrides = self._read_overrides([bases["claude"] / "settings.json"])
        yield from self._collect(bases, None, self._overrides, self._global)

        worked = {Path(root): True for root in sorted(worked_in)}
        under_roots: dict[Path, bool] = {}
        for root in self._config.roots:
            if not os.path.isdir(root) and not self._hidden(Path(root)):  # noqa: PTH112
                self._warn(Path(root), "this root is not a folder")
            for folder, is_project in search_root(Path(root), self._hidden, self._warn):
                if is_project and folder not in worked:
                    under_roots[folder] = False
                yield
        for folder, was_worked_in in {**worked, **under_roots}.items():
            if len(self._repos) == MAX_REPOS:
                self._warnings[f"Only {MAX_REPOS:,} repos are scanned."] = None
                break
            if not self._hidden(folder):
                yield from self._add_repo(folder, was_worked_in)
        for project in remembering(bases["claude"], self._warn) if self._config.claude_memory else ():
            yield from self._add_memory(project)

    def _hidden(self, path: Path) -> bool:
        return is_excluded(str(path), self._config.exclude)

    def _warn(self, path: Path, problem: object) -> None:
        if not self._hidden(path):
            reason = getattr(problem, "strerror", None) or problem
            self._warnings[mask(f"{path.as_posix()}: {reason}")] = None

    def _read_overrides(self, files: list[Path]) -> dict[str, object]:
        overrides: dict[str, object] = {}
        for file in files:
            try:
                overrides.update(skill_overrides(file))
            except (OSError, ValueError, RecursionError) as error:
                self._warn(file, error)
        return overrides

    def _add_repo(self, folder: Path, worked: bool) -> Iterator[None]:
        repo = find_repo(str(folder))
        if repo and Path(repo.root) != folder:
            repo = None
        if worked and repo is None:
            return
        bases = {tool: folder / name for tool, name in FOLDERS.items()}
        own = self._read_overrides([bases["claude"] / "settings.json", bases["claude"] / "settings.local.json"])
        assets: list[dict[str, Any]] = []
        yield from self._collect(bases, folder, {**self._overrides, **own}, assets)
        if repo or assets:
            remote = mask(repo.remote) if repo and repo.remote else None
            self._repos.append({"root": folder.as_posix(), "remote": remote, "worked": worked, "assets": assets})

    def _add_memory(self, project: Path) -> Iterator[None]:
        top, files = project / MEMORY.folder, []
        folder, namesakes = folders_behind(project)
        yield
        if self._hidden(top) or may_hold_excluded(project.name, namesakes, self._config.exclude):
            return
        for path, _ in files_on(MEMORY, project, self._warn):
            if not self._memories_left:
                self._warnings[f"Only {MAX_MEMORIES:,} memory files are sent."] = None
                break
            if not self._hidden(path):
                try:
                    _check_link(path, top)
                    text = self._sendable(storable(mask(read_text(path))))
                    files.append({"name": path.relative_to(top).as_posix(), "text": text})
                    self._memories_left -= 1
                except OSError as error:
                    self._warn(path, error)
            yield
        if files:
            repo = find_repo(str(folder)) if folder else None
            place = {"project": folder and folder.as_posix(), "root": repo and repo.root}
            remote = mask(repo.remote) if repo and repo.remote else None
            self._memories.append({"path": top.as_posix(), **place, "remote": remote, "files": files})

    def _collect(
        self, bases: dict[str, Path], repo: Path | None, overrides: dict[str, object], into: list[dict[str, Any]]
    ) -> Iterator[None]:
        for shelf in SHELVES:
            for path, name in () if repo and shelf.global_only else files_on(shelf, bases[shelf.tool], self._warn):
                if len(self._paths) == MAX_ASSETS:
                    self._warnings[f"Only {MAX_ASSETS:,} skills, agents and commands are scanned."] = None
                    return
                # In a repo at the home folder, the global ones would be found again.
                if path not in self._paths and not self._hidden(path):
                    try:
                        _check_link(path, repo)
                        into.append(self._asset(shelf, path, name, overrides))
                        self._paths.add(path)
                    except OSError as error:
                        self._warn(path, error)
                yield
        yield

    def _asset(self, shelf: Shelf, path: Path, placed_as: str, overrides: dict[str, object]) -> dict[str, Any]:
        text = storable(mask(read_text(path)))
        name = declared_name(path, text) or placed_as
        is_off = "off" in (overrides.get(name), overrides.get(placed_as))
        return {
            "kind": shelf.kind,
            "tool": shelf.tool,
            "name": name,
            "path": path.as_posix(),
            "disabled": is_off and (shelf.tool, shelf.kind) == ("claude", "skill"),
            "digest": hashlib.sha256(text.encode()).hexdigest(),
            "text": self._sendable(text),
        }

    def _sendable(self, masked: str) -> str | None:
        if self._config.metadata_only:
            return None
        text = scrub_text(masked, MAX_TEXT)
        size = len(json.dumps(text, ensure_ascii=False).encode())
        if size > self._text_left:
            self._warnings[f"Past {MAX_ALL_TEXT >> 20} MiB in all, files are listed without their text."] = None
            return None
        self._text_left -= size
        return text


def _check_link(path: Path, repo: Path | None) -> None:
    """A cloned repo is someone else's writing, and a link in it must not send this host's credentials."""
    target = Path(os.path.realpath(path))
    if repo and target.suffix.lower() != ".md" and Path(os.path.realpath(repo)) not in target.parents:
        raise OSError("it links to a file outside the repo that is not markdown")
