"""Alembic's entry point. `infra.migrate` supplies the connection, already locked."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
