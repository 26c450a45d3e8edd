"""Agents' own memory folders."""

from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE memory_files (
            id text PRIMARY KEY,
            host_id integer NOT NULL REFERENCES scans ON DELETE CASCADE,
            folder text NOT NULL,
            name text NOT NULL,
            project text,
            root text,
            remote text,
            title text NOT NULL,
            description text,
            keys text[] NOT NULL,
            links text[] NOT NULL,
            text text
        );
        CREATE INDEX ON memory_files (host_id);
    """)
