"""`armillary up`: the whole stack without Docker."""

from pathlib import Path
from typing import Annotated

import typer

from armillary.cli.attach import DataDir
from armillary.cli.local.stack import run_stack
from armillary.infra.settings import load_settings


def up(
    vault: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Your folder of markdown. [default: the starter vault]")
    ] = None,
    data_dir: DataDir = None,
    port: Annotated[int | None, typer.Option(metavar="N", help="The port to serve on. [default: 4321]")] = None,
) -> None:
    """Run every service, with a private Postgres and Redis, until Ctrl+C."""
    run_stack(load_settings(vault=vault, data_dir=data_dir, port=port))
