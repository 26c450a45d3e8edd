"""`runner enable`, `disable`, `status` and `run`."""

from __future__ import annotations

import argparse
import dataclasses
import sys
from pathlib import Path

from armillary_companion.errors import CompanionError
from armillary_companion.running.checkup import policy_findings, runner_findings
from armillary_companion.running.journal import tickets
from armillary_companion.running.policy import MODES, Policy, agents_of, allowed_folder, load_policy, save_policy
from armillary_companion.running.runner import runner_lock, serve
from armillary_companion.running.service import install_service, require_manager, service_file
from armillary_companion.running.switching import switch_off, tell_server
from armillary_companion.sending.background import is_held
from armillary_companion.setup.findings import show
from armillary_companion.setup.lifecycle import own_command
from armillary_companion.state import State


def add_runner_options(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, summary: str) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    option = action("enable", "Allow jobs, or change what they may do. What is not given stays as it was.").add_argument
    option("--folder", action="append", help="jobs may run in it and below it; may be repeated")
    option("--agent", action="append", metavar="NAME[=MODEL]", help="claude (the default), codex or gemini; likewise")
    option("--allow-tool", action="append", metavar="RULE", help="Claude Code may use it, or `none`; likewise")
    option("--mode", choices=MODES, help="what a run may do without asking (default: read)")
    option("--budget-usd", type=float, metavar="DOLLARS", help="for one run of Claude Code (default: 2)")
    option("--max-minutes", type=int, metavar="MINUTES", help="the longest that any run may take (default: 60)")
    option("--approvals", choices=["on", "off"], help="let the server's owner answer a run's permission requests")
    option("--service", action="store_true", help="install a systemd or launchd user service, and start it")
    action("disable", "End the runs, remove the service, and forget what was allowed.")
    action("status", "Show what is allowed, and whether the runner is running.")
    # The server's own runner keeps its state apart from its user's.
    action("run", "Take jobs in the foreground, until Ctrl+C.").add_argument("--state", help=argparse.SUPPRESS)


def _chosen(state: State, options: argparse.Namespace) -> Policy:
    tools = options.allow_tool
    given = {
        "folders": options.folder and list(dict.fromkeys(map(allowed_folder, options.folder))),
        "agents": options.agent and agents_of(options.agent),
        "tools": tools and [tool for tool in tools if tool not in ("", "none")],
        "mode": options.mode,
        "budget_usd": options.budget_usd,
        "max_minutes": options.max_minutes,
        "approvals": options.approvals and options.approvals == "on",
    }
    policy = load_policy(state) or Policy(state.config().url)
    policy = dataclasses.replace(policy, **{name: value for name, value in given.items() if value is not None})
    if not policy.folders:
        raise CompanionError("Name each folder that jobs may run in, with --folder.")
    return policy


def _enable(state: State, options: argparse.Namespace) -> None:
    policy = _chosen(state, options)
    if options.service:
        require_manager()
        if not service_file().exists() and is_held(runner_lock(state)):
            raise CompanionError("A runner that was started by hand is running. Stop it before adding the service.")
    save_policy(state, policy)
    show(policy_findings(policy))
    print(f"Whoever can write a job on {policy.url} can now start an agent here. The folders are not a sandbox.")
    try:
        tell_server(state, policy)
    except CompanionError as error:
        print(f"{error} The runner will tell it later.")
    if options.service:
        install_service(state)
        print(f"The runner is enabled, and {service_file()} keeps it running.")
        if sys.platform == "linux":
            print("For it to run while you are logged out: loginctl enable-linger")
    elif is_held(runner_lock(state)):
        print("This holds from the next run.")
    else:
        print(f"The runner is enabled. Add --service, or start it with: {own_command(state)} runner run")


def runner_command(state: State, options: argparse.Namespace) -> int:
    if options.action == "enable":
        _enable(state, options)
    elif options.action == "disable":
        switch_off(state)
        waiting = len(tickets(state))
        print("The runner is off." + (f" Results kept until it runs again: {waiting}" if waiting else ""))
    elif options.action == "status":
        findings = list(runner_findings(state))
        if not findings:
            print(f"The runner is off. To allow jobs: {own_command(state)} runner enable --folder FOLDER --service")
        return show(findings)
    else:
        serve(State(Path(options.state)) if options.state else state)
    return 0
