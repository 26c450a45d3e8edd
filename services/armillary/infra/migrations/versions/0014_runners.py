"""The hosts that run jobs, and the runs in their hands."""

from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE runners (
            host_id integer PRIMARY KEY REFERENCES hosts ON DELETE CASCADE,
            is_servers boolean NOT NULL DEFAULT false,
            offer jsonb,
            heard_at bigint
        );
        CREATE UNIQUE INDEX ON runners (is_servers) WHERE is_servers;

        CREATE TABLE run_claims (
            run_id bigint PRIMARY KEY REFERENCES cron_runs ON DELETE CASCADE,
            host_id integer NOT NULL REFERENCES hosts ON DELETE CASCADE,
            ticket text NOT NULL,
            received bigint NOT NULL,
            reading text NOT NULL,
            reported boolean NOT NULL,
            shown_as text,
            settled boolean NOT NULL
        );
        CREATE UNIQUE INDEX ON run_claims (host_id, ticket);
        CREATE INDEX ON run_claims (run_id) WHERE NOT settled;

        ALTER TABLE sessions ADD COLUMN is_run boolean NOT NULL DEFAULT false;
    """)
