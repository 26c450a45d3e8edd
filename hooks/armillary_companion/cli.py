"""The companion's command line."""

from __future__ import annotations

import argparse
import io
import os
import sys
from contextlib import suppress
from pathlib import Path

from armillary_companion.agents import AGENTS
from armillary_companion.errors import CompanionError
from armillary_companion.sending.background import sender_stopped, sync
from armillary_companion.setup import lifecycle
from armillary_companion.setup.status import status
from armillary_companion.state import State
from armillary_companion.waiting.approval import MAX_WAIT_SECONDS, MIN_WAIT_SECONDS


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("companion.pyz", description="Reports this machine's agents to Armillary.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    join = command("join", "Join a server and install the hooks. With no URL, only install the hooks.")
    join.add_argument("url", nargs="?", metavar="URL")
    join.add_argument("code", nargs="?", metavar="CODE")
    join.add_argument(
        "--tool",
        action="append",
        default=[],
        choices=[*AGENTS, "hermes", "none"],
        help="only this agent; may be repeated",
    )
    join.add_argument("--notify", action="store_true", help="also set Codex's notify, which needs no trust")
    join.add_argument("--print", action="store_true", help="print the hooks and change nothing")
    command("status", "Check the whole path from each agent to the server.")
    command("sync", "Send everything that is waiting, and return when it is stored.")
    config = command("config", "Show or change what this host sends.")
    config.add_argument("--exclude", action="append", default=[], metavar="FOLDER", help="send nothing from it")
    config.add_argument("--include", action="append", default=[], metavar="FOLDER", help="undo --exclude")
    config.add_argument("--metadata-only", choices=["on", "off"], help="send no prompts, commands or output")
    config.add_argument("--root", action="append", default=[], metavar="FOLDER", help="scan the repos under it")
    config.add_argument("--forget-root", action="append", default=[], metavar="FOLDER", help="undo --root")
    config.add_argument("--approvals", choices=["on", "off"], help="let the server's owner answer permission requests")
    config.add_argument("--approval-wait", type=int, metavar="SECONDS", help="how long a request waits for that answer")
    emit = command("emit", "Relay one JSON event from any tool. Always silent, and always exits 0.")
    emit.add_argument("--source", metavar="SLUG", help="the tool's name on the board")
    emit.add_argument("payload", nargs="?", metavar="JSON", help="read from stdin if left out")
    command("stop", "End the sender. The next hook starts it again.")
    command("update", "Install the server's companion, or repair this one.")
    uninstall = command("uninstall", "Remove the hooks and ~/.armillary.")
    for asking in (join, uninstall):
        asking.add_argument("--yes", action="store_true", help="do not ask")
        asking.add_argument("--dry-run", action="store_true", help="show the plan and change nothing")
    # Older companions call this by name to finish an update.
    commands.add_parser("_install")
    return parser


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


def _configure(state: State, options: argparse.Namespace) -> None:
    if options.approvals or options.approval_wait is not None:
        _configure_approvals(state, options)
    config = state.config()
    if options.exclude or options.include or options.metadata_only or options.root or options.forget_root:
        for folder in map(_folder, options.include):
            if folder not in config.exclude:
                raise CompanionError(f"{folder} is not in the list of excluded folders, which `config` shows.")
            config.exclude.remove(folder)
        config.exclude = sorted({*config.exclude, *map(_folder, options.exclude)})
        config.roots = _roots(config.roots, options)
        if options.metadata_only:
            config.metadata_only = options.metadata_only == "on"
        state.save(config)
        with suppress(CompanionError):
            lifecycle.announce(state)
    print(f"Server: {config.url}\nMetadata only: {'on' if config.metadata_only else 'off'}")
    print("Approvals:", f"on, waiting {config.approval_wait} s" if config.approvals else "off")
    print("Excluded folders:", *(config.exclude or ["none"]), sep="\n  " if config.exclude else " ")
    print("Roots:", *(config.roots or ["none"]), sep="\n  " if config.roots else " ")


def _dispatch(state: State, options: argparse.Namespace) -> int:
    if options.command == "join" and options.print:
        lifecycle.print_hooks(state, options.tool)
    elif options.command == "join":
        choices = {"notify": options.notify, "yes": options.yes, "dry_run": options.dry_run}
        lifecycle.join(state, options.url, options.code, options.tool, **choices)
    elif options.command == "status":
        return status(state)
    elif options.command == "sync":
        state.config()
        state.create()
        with sender_stopped(state):
            print(f"Everything is stored. Events sent now: {sync(state):,}")
    elif options.command == "config":
        _configure(state, options)
    elif options.command == "stop" and state.folder.is_dir():
        with sender_stopped(state, resume=False):
            print("The sender is stopped. The next hook starts it again.")
    elif options.command == "update":
        return lifecycle.update(state)
    elif options.command == "_install":
        lifecycle.install_update(state)
    elif options.command == "uninstall":
        lifecycle.uninstall(state, yes=options.yes, dry_run=options.dry_run)
    return 0


def run(arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        return _dispatch(State.of_user(), _parser().parse_args(arguments))
    except (CompanionError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
