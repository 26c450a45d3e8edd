"""Joining, each host's own token and latest report, and the server's epoch."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE hosts
            ADD joined_at bigint,
            ADD last_token_digest text,
            ADD last_contact bigint,
            ADD skew_ms bigint NOT NULL DEFAULT 0,
            ADD backlog bigint NOT NULL DEFAULT 0,
            ADD dropped bigint NOT NULL DEFAULT 0,
            ADD home text,
            ADD report jsonb NOT NULL DEFAULT '{}';
        ALTER TABLE tokens ADD host_id integer UNIQUE REFERENCES hosts ON DELETE CASCADE;

        CREATE TABLE join_codes (
            host_id integer PRIMARY KEY REFERENCES hosts ON DELETE CASCADE,
            digest text NOT NULL UNIQUE,
            expires_at bigint NOT NULL
        );

        CREATE TABLE epoch (value text PRIMARY KEY);
        INSERT INTO epoch VALUES (gen_random_uuid());
    """)
