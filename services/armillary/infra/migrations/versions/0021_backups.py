"""The nightly backups, and what has been brought over from Orrerium."""

from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE nightly_backups (
            id text PRIMARY KEY,
            name text NOT NULL,
            started_at bigint NOT NULL,
            ended_at bigint,
            size bigint,
            error text
        );
        CREATE TABLE orrerium_imports (kind text, key text, mark text NOT NULL, PRIMARY KEY (kind, key));
    """)
