"""The companion's command line."""

from __future__ import annotations

import argparse
import io
import sys

from armillary_companion.agents import AGENTS
from armillary_companion.bridge.relay import relay
from armillary_companion.errors import CompanionError
from armillary_companion.running.commands import add_runner_options, runner_command
from armillary_companion.sending.background import sender_stopped, sync
from armillary_companion.setup import configuring, lifecycle
from armillary_companion.setup.status import status
from armillary_companion.state import State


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
    join.add_argument("--no-mcp", action="store_true", help="give the agents no MCP server for memory and notes")
    join.add_argument("--print", action="store_true", help="print the hooks and change nothing")
    command("status", "Check the whole path from each agent to the server.")
    command("sync", "Send everything that is waiting, and return when it is stored.")
    configuring.add_options(command("config", "Show or change what this host sends, and what its agents are told."))
    emit = command("emit", "Relay one JSON event from any tool. Always silent, and always exits 0.")
    emit.add_argument("--source", metavar="SLUG", help="the tool's name on the board")
    emit.add_argument("payload", nargs="?", metavar="JSON", help="read from stdin if left out")
    bridge = command("mcp", "Serve MCP on stdin and stdout, for an agent on this host.")
    bridge.add_argument("--source", metavar="SLUG", default="", help="the agent's name, which its facts will bear")
    add_runner_options(command("runner", "Let the server's scheduled jobs run agents on this machine."))
    command("stop", "End the sender. The next hook starts it again.")
    command("update", "Install the server's companion, or repair this one.")
    uninstall = command("uninstall", "Remove the hooks, the MCP server and ~/.armillary.")
    for asking in (join, uninstall):
        asking.add_argument("--yes", action="store_true", help="do not ask")
        asking.add_argument("--dry-run", action="store_true", help="show the plan and change nothing")
    # Older companions call this by name to finish an update.
    commands.add_parser("_install")
    return parser


def _dispatch(state: State, options: argparse.Namespace) -> int:
    if options.command == "join" and options.print:
        lifecycle.print_hooks(state, options.tool)
    elif options.command == "join":
        choices = {"notify": options.notify, "mcp": not options.no_mcp, "yes": options.yes, "dry_run": options.dry_run}
        lifecycle.join(state, options.url, options.code, options.tool, **choices)
    elif options.command == "mcp":
        relay(state, options.source)
    elif options.command == "status":
        return status(state)
    elif options.command == "sync":
        state.config()
        state.create()
        with sender_stopped(state):
            print(f"Everything is stored. Events sent now: {sync(state):,}")
    elif options.command == "config":
        configuring.configure(state, options)
    elif options.command == "stop" and state.folder.is_dir():
        with sender_stopped(state, resume=False):
            print("The sender is stopped. The next hook starts it again.")
    elif options.command == "runner":
        return runner_command(state, options)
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
