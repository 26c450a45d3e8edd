"""Brings the database up to this program's schema."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import func, select, text

from armillary.infra.db import Lock, engine
from armillary.infra.errors import ConflictError
from armillary.infra.readiness import MIGRATIONS


def migrate() -> None:
    """Applies what is missing, in one transaction. Safe to run from several processes at once."""
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with engine().begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(Lock.MIGRATE.value)))
        connection.execute(text("SET LOCAL lock_timeout = '60s'"))
        current = MigrationContext.configure(connection).get_current_revision()
        if current is not None and current not in known:
            raise ConflictError(f"The database (schema {current}) is newer than this program. Upgrade Armillary.")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
