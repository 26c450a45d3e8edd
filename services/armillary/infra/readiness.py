"""Waiting for the database. After a reboot Docker starts containers in no order, so each service waits itself."""

import time
from pathlib import Path

import psycopg
import structlog

from armillary.infra.db import connect
from armillary.infra.errors import UnavailableError

log = structlog.get_logger()
MIGRATIONS = Path(__file__).with_name("migrations")


def latest_revision() -> str:
    """Read from the file names, which spares each service the import of Alembic."""
    return max(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def _reason(error: psycopg.Error) -> str:
    return str(error).strip().splitlines()[0]


def wait_for_server(seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while True:
        try:
            connect().close()
            return
        except psycopg.OperationalError as error:
            if time.monotonic() > deadline:
                raise UnavailableError(
                    f"Cannot reach Postgres ({_reason(error)}). Check that it runs, and ARMILLARY_DATABASE_URL."
                ) from None
            time.sleep(0.1)


def wait_for_schema() -> None:
    """Returns once the database answers and has this program's schema."""
    complain_at = time.monotonic() + 30
    while True:
        try:
            with connect() as connection:
                found = connection.execute("SELECT version_num FROM alembic_version").fetchone()
            if found == (latest_revision(),):
                return
            reason = f"its schema is {found and found[0]}, and this program's is {latest_revision()}"
        except (psycopg.OperationalError, psycopg.errors.UndefinedTable) as error:
            reason = _reason(error)
        if time.monotonic() > complain_at:
            log.warning("waiting for the database", reason=reason)
            complain_at += 30
        time.sleep(0.2)
