"""`config`: shows and changes the companion's switches. None of them touches an installed hook."""

from __future__ import annotations

import argparse
import os
from contextlib import suppress
from pathlib import Path

from armillary_companion.errors import CompanionError
from armillary_companion.setup import lifecycle, memory_switches, vault_copy
from armillary_companion.state import State
from armillary_companion.waiting.approval import MAX_WAIT_SECONDS, MIN_WAIT_SECONDS


def add_options(config: argparse.ArgumentParser) -> None:
    config.add_argument("--exclude", action="append", default=[], metavar="FOLDER", help="send nothing from it")
    config.add_argument("--include", action="append", default=[], metavar="FOLDER", help="undo --exclude")
    config.add_argument("--metadata-only", choices=["on", "off"], help="send no prompts, commands or output")
    config.add_argument("--root", action="append", default=[], metavar="FOLDER", help="scan the repos under it")
    config.add_argument("--forget-root", action="append", default=[], metavar="FOLDER", help="undo --root")
    config.add_argument("--claude-memory", choices=["on", "off"], help="send Claude Code's memory folders, to read")
    config.add_argument("--approvals", choices=["on", "off"], help="let the server's owner answer permission requests")
    config.add_argument("--approval-wait", type=int, metavar="SECONDS", help="how long a request waits for that answer")
    memory_switches.add_options(config)
    vault_copy.add_options(config)


def _folder(given: str) -> str:
    return os.path.abspath(os.path.expanduser(given))  # noqa: PTH100, PTH111 - links stay as they were written


def _roots(roots: list[str], options: argparse.Namespace) -> list[str]:
    added, forgotten = set(map(_folder, options.root)), set(map(_folder, options.forget_root))
    for folder in forgotten.difference(roots):
        raise CompanionError(f"{folder} is not in the list of roots, which `config` shows.")
    for folder in added:
        if not Path(folder).is_dir():
            raise CompanionError(f"{folder} is not a folder.")
    return sorted(added.union(roots) - forgotten)


def _configure_approvals(state: State, options: argparse.Namespace) -> None:
    config = state.config()
    if options.approval_wait is not None:
        if not MIN_WAIT_SECONDS <= options.approval_wait <= MAX_WAIT_SECONDS:
            raise CompanionError(f"--approval-wait takes {MIN_WAIT_SECONDS} to {MAX_WAIT_SECONDS} seconds.")
        config.approval_wait = options.approval_wait
    if options.approvals:
        config.approvals = options.approvals == "on"
    state.save(config)


def configure(state: State, options: argparse.Namespace) -> None:
    if options.approvals or options.approval_wait is not None:
        _configure_approvals(state, options)
    config = state.config()
    switched = memory_switches.apply(config, options) | vault_copy.apply(config, options)
    folders = options.exclude or options.include or options.root or options.forget_root
    if switched or folders or options.metadata_only or options.claude_memory:
        for folder in map(_folder, options.include):
            if folder not in config.exclude:
                raise CompanionError(f"{folder} is not in the list of excluded folders, which `config` shows.")
            config.exclude.remove(folder)
        config.exclude = sorted({*config.exclude, *map(_folder, options.exclude)})
        config.roots = _roots(config.roots, options)
        if options.metadata_only:
            config.metadata_only = options.metadata_only == "on"
        if options.claude_memory:
            config.claude_memory = options.claude_memory == "on"
        state.save(config)
        with suppress(CompanionError):
            lifecycle.announce(state)
    print(f"Server: {config.url}\nMetadata only: {'on' if config.metadata_only else 'off'}")
    print("Claude Code's memory folders:", "on" if config.claude_memory else "off")
    print("Approvals:", f"on, waiting {config.approval_wait} s" if config.approvals else "off")
    print(memory_switches.whisper_line(config), memory_switches.briefing_line(config), sep="\n")
    print("Copy of the vault:", config.vault or "none")
    print("Excluded folders:", *(config.exclude or ["none"]), sep="\n  " if config.exclude else " ")
    print("Roots:", *(config.roots or ["none"]), sep="\n  " if config.roots else " ")
