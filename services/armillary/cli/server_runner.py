"""Prepares the server's own runner, for compose and for the local supervisor. No part of the public interface."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from armillary.infra.errors import InvalidInputError
from armillary.infra.settings import PREFIX, Settings, get_settings
from armillary_companion.errors import CompanionError
from armillary_companion.running.launching import without_settings
from armillary_companion.running.policy import Policy, agents_of, allowed_folder, policy_file, save_policy
from armillary_companion.state import Config, State, write_whole


def server_policy(settings: Settings, url: str) -> Policy:
    try:
        folder = allowed_folder(str(settings.runner_folder))
    except CompanionError as error:
        raise InvalidInputError(f"{error} Point {PREFIX}RUNNER_FOLDER at the folder that jobs may run in.") from None
    policy = Policy(
        url,
        [folder],
        agents_of(settings.runner_agents),
        settings.runner_tools,
        settings.runner_mode,
        settings.runner_budget_usd,
        settings.runner_max_minutes,
    )
    if fault := policy.fault():
        raise InvalidInputError(f"The {PREFIX}RUNNER_* settings are not valid: {fault}.")
    return policy


def _prepare(state: State, policy: Policy) -> None:
    from armillary.domain.crons.runners.enrolment import enrol
    from armillary.domain.crons.runners.protocol import Offer
    from armillary.domain.hosts.archive import companion_archive
    from armillary.infra.db import transaction
    from armillary_companion.running.journal import address, runs_folder, tickets

    state.create()
    config = Config(policy.url, "")
    with suppress(CompanionError):
        config = state.config()
    with transaction() as db:
        joined = enrol(db, config.token, Path.home(), Offer.model_validate(policy.offer()))
    if config.url != policy.url:
        # It is the same server on another port, and still owed these results.
        for ticket in tickets(state):
            address(runs_folder(state) / ticket, policy.url)
    config.url, config.token, config.name = policy.url, joined.token, joined.name
    state.save(config)
    save_policy(state, policy)
    if not (state.archive.exists() and state.archive.read_bytes() == companion_archive()):
        write_whole(state.archive, companion_archive())


def _retire(state: State) -> None:
    from armillary.domain.crons.runners.enrolment import withdraw
    from armillary.infra.db import transaction

    with transaction() as db:
        withdraw(db)
    policy_file(state).unlink(missing_ok=True)


def prepare_runner(
    folder: Annotated[Path, typer.Argument(help="Where its token and its results are kept.")],
    url: Annotated[str, typer.Option(help="The gateway, as the runner reaches it.")],
    run: Annotated[bool, typer.Option(help="Then become the runner.")] = False,
) -> None:
    """Make the server's runner a host, and give it the companion and what the settings allow, if anything."""
    from armillary.infra.readiness import wait_for_schema

    state, settings = State(folder), get_settings()
    wait_for_schema()
    if settings.runner_folder is None:
        _retire(state)
        return
    try:
        _prepare(state, server_policy(settings, url))
    except OSError as error:
        raise InvalidInputError(f"User {os.getuid()} cannot write to {folder} ({error.strerror}).") from None
    if run:
        command = [sys.executable, "-I", str(state.archive), "runner", "run", "--state", str(folder)]
        os.execve(sys.executable, command, without_settings())
