"""The commands that compose and the local supervisor run. They are no part of the public interface."""

from importlib import import_module
from typing import Annotated

import typer

from armillary.infra.addresses import POSTGRES_PASSWORD, REDIS_PASSWORD, ensure_secret
from armillary.infra.errors import InvalidInputError
from armillary.infra.settings import get_settings


def init() -> None:
    """Make the passwords of Postgres and Redis, if they do not exist yet."""
    folder = get_settings().secrets_dir
    if folder is None:
        raise InvalidInputError("ARMILLARY_SECRETS_DIR is not set. This command is for the init container.")
    for name in (POSTGRES_PASSWORD, REDIS_PASSWORD):
        # Postgres and Redis read these as users of their own. Only our containers mount the volume.
        ensure_secret(folder / name, 0o644)


def migrate(wait: Annotated[float, typer.Option(help="Seconds to wait for Postgres.")] = 60) -> None:
    """Bring the database up to this program's schema."""
    from armillary.infra.migrate import migrate as apply_migrations
    from armillary.infra.readiness import wait_for_server

    wait_for_server(wait)
    apply_migrations()


def serve(
    service: str,
    print_link: Annotated[bool, typer.Option(help="Print a sign-in link on starting.")] = False,
) -> None:
    """Run one service in the foreground."""
    from armillary.cli.access import sign_in_line
    from armillary.infra.db import transaction
    from armillary.infra.logs import configure_logging
    from armillary.infra.readiness import wait_for_schema

    configure_logging(service)
    module = import_module(f"armillary.{service}.service")
    wait_for_schema()
    if print_link:
        with transaction() as db:
            line = sign_in_line(db)
        print(line, flush=True)
    module.run()
