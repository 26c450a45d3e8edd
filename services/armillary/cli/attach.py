"""Lets a command work on the stack that is running."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from armillary.cli.local.data_folder import DataFolder
from armillary.infra.errors import UnavailableError
from armillary.infra.settings import get_settings, load_settings

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

DataDir = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The stack's data folder. [default: ~/.local/share/armillary]"),
]


def attach(data_dir: Path | None) -> None:
    """Takes on the settings of the stack that runs from `data_dir`. A container has them already."""
    from armillary.infra.readiness import wait_for_server

    settings = load_settings(data_dir=data_dir)
    if variables := DataFolder(settings.data_dir).running_stack():
        os.environ.update(variables)
        get_settings.cache_clear()
    elif not settings.secrets_dir:
        raise UnavailableError(
            f"No stack is running from {settings.data_dir}. Start it with `armillary up`, or give its --data-dir."
        )
    wait_for_server(10)


@contextmanager
def stack_database(data_dir: Path | None) -> Iterator["Session"]:
    """A transaction on the running stack's database."""
    from armillary.infra.db import transaction

    attach(data_dir)
    with transaction() as db:
        yield db
