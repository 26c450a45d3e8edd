"""Changes to other programs' files: all worked out and shown before any is made, and each backed up."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from armillary_companion.agents import Agent
from armillary_companion.errors import CompanionError
from armillary_companion.setup import codex
from armillary_companion.setup.commands import hook_arguments, hook_entries, is_orreriums, is_ours
from armillary_companion.setup.json_text import JsonText
from armillary_companion.setup.merging import add_hooks, find_hooks, remove_hooks
from armillary_companion.state import State, write_whole

_BOM = "\ufeff"


def read_text(path: Path) -> str:
    """Empty for a missing file."""
    try:
        return path.read_bytes().decode().removeprefix(_BOM)
    except FileNotFoundError:
        return ""


def parse_settings(agent: Agent, text: str) -> JsonText:
    return JsonText(text if text.strip() else "{}\n", comments=agent.allows_comments)


class Edit(NamedTuple):
    path: Path
    summary: str
    change: Callable[[str], str]
    advice: str = "Mend it and try again; `join --print` shows the hooks, for adding by hand."

    def then(self, other: Edit) -> Edit:
        """Both as one change to their file, which so has one backup."""
        summary = f"{self.summary} and {other.summary.partition(': ')[2]}"
        return self._replace(summary=summary, change=lambda text: other.change(self.change(text)))

    def outcome(self) -> bytes | None:
        """The file's new content, or None if it is as it should be. Raises if it cannot be read or written."""
        target = Path(os.path.realpath(self.path))
        try:
            old = read_text(target)
            new = self.change(old)
            if new == old:
                return None
            folder = next(parent for parent in target.parents if parent.exists())
            if not all(os.access(path, os.W_OK) for path in (folder, target) if path.exists()):
                raise ValueError("it is read-only")
            marked = target.exists() and target.read_bytes().startswith(_BOM.encode())
            return ((_BOM if marked else "") + new).encode()
        except (OSError, ValueError, RecursionError) as error:
            raise CompanionError(
                f"Cannot change {self.path}: {getattr(error, 'strerror', None) or error}. It was left as it is. "
                + self.advice
            ) from None

    def _back_up(self) -> Path:
        stem = f"{self.path.name}.armillary-{time.strftime('%Y%m%d-%H%M%S')}"
        names = (self.path.with_name(f"{stem}{f'-{n}' if n else ''}.bak") for n in count())
        backup = next(name for name in names if not name.exists())
        write_whole(backup, self.path.read_bytes())
        return backup

    def apply(self) -> None:
        # Worked out afresh: the agent may have saved its settings while we waited for an answer.
        content = self.outcome()
        if content is None:
            return
        # Written where a link leads, so that a file kept among dotfiles stays linked.
        target = Path(os.path.realpath(self.path))
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            write_whole(target, content)
            print(f"Wrote {self.path}")
            return
        backup, before = self._back_up(), target.stat()
        if before.st_nlink > 1:
            target.write_bytes(content)
        else:
            write_whole(target, content, stat.S_IMODE(before.st_mode))
            if hasattr(os, "chown"):
                with suppress(OSError):
                    os.chown(target, before.st_uid, before.st_gid)
        print(f"Changed {self.path} (backup: {backup.name})")


def installing(state: State, agent: Agent, folder: Path, *, notify: bool = False) -> list[Edit]:
    def change(text: str) -> str:
        settings = parse_settings(agent, text)
        add_hooks(settings, hook_entries(state, agent))
        return settings.text

    path, summary = folder / agent.file, f"{agent.title}: set {len(agent.timeouts)} hooks"
    with suppress(OSError, ValueError, RecursionError):
        if replaced := find_hooks(parse_settings(agent, read_text(path)).value, is_orreriums):
            summary += f", replacing {len(replaced)} of Orrerium's,"
    edits = [Edit(path, summary, change)]
    if agent.tool == "codex":
        with suppress(OSError, ValueError):
            old = codex.notify_setting(read_text(folder / codex.CONFIG)) or ""
            notify = notify or is_ours(old) or is_orreriums(old)
        if notify:
            arguments = hook_arguments(state, agent.source, "notify")
            edits.append(Edit(folder / codex.CONFIG, "Codex: set notify", lambda t: codex.with_notify(t, arguments)))
    return edits


def uninstalling(agent: Agent, folder: Path) -> list[Edit]:
    def change(text: str) -> str:
        if not is_ours(text):
            return text
        settings = parse_settings(agent, text)
        remove_hooks(settings)
        return settings.text

    edits = [Edit(folder / agent.file, f"{agent.title}: remove the hooks", change)]
    if agent.tool == "codex":
        edits.append(Edit(folder / codex.CONFIG, "Codex: remove notify", codex.without_notify))
    return edits


def needed(edits: list[Edit]) -> list[Edit]:
    by_file: dict[Path, Edit] = {}
    for edit in edits:
        if edit.outcome() is not None:
            by_file[edit.path] = by_file[edit.path].then(edit) if edit.path in by_file else edit
    return list(by_file.values())


def agreed(steps: list[str], edits: list[Edit], *, yes: bool, dry_run: bool) -> bool:
    """Shows the plan, and asks."""
    print("This will:")
    for step in (*steps, *(f"{edit.summary} in {edit.path}" for edit in edits)):
        print(f"  - {step}")
    if any(edit.path.exists() for edit in edits):
        print("Each file is backed up first, and nothing else in it changes.")
    if dry_run:
        print("That was a dry run: nothing has changed.")
        return False
    try:
        if yes or input("Go ahead? [y/N] ").strip().lower() in ("y", "yes"):
            return True
    except EOFError:
        raise CompanionError("Nobody is there to ask, so nothing has changed. Add --yes to go ahead.") from None
    raise CompanionError("Nothing has changed.")
