"""The index of facts."""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.execute("""
        CREATE SEQUENCE fact_revisions;

        CREATE TABLE facts (
            id text PRIMARY KEY,
            line_id text NOT NULL,
            topic text NOT NULL,
            path text NOT NULL,
            text text NOT NULL,
            text_hash text NOT NULL,
            gist text NOT NULL,
            words text[],
            authority text NOT NULL,
            state text NOT NULL,
            created_at bigint,
            host text,
            agent text,
            session text,
            project text,
            promoted boolean NOT NULL,
            pinned boolean NOT NULL,
            expires_at bigint,
            target_id text,
            successor_id text,
            ended_by text,
            changed_at bigint NOT NULL,
            revision bigint NOT NULL UNIQUE,
            line text NOT NULL
        );
        CREATE INDEX ON facts (line_id);
        CREATE INDEX ON facts (topic);
        CREATE INDEX ON facts (gist);
        CREATE INDEX ON facts USING gin (words);
        CREATE INDEX ON facts (state);
        CREATE INDEX ON facts (host, created_at);
        CREATE INDEX ON facts (project);
        CREATE INDEX ON facts (target_id);
        CREATE INDEX ON facts (successor_id);
        CREATE INDEX ON facts (changed_at);

        CREATE TABLE fact_lines (
            path text,
            digest text,
            line_id text NOT NULL,
            line text NOT NULL,
            PRIMARY KEY (path, digest)
        );
        CREATE INDEX ON fact_lines (line_id);

        CREATE TABLE fact_files (
            path text PRIMARY KEY,
            stamp text NOT NULL,
            digest text NOT NULL,
            problem text
        );

        CREATE TABLE fact_unseen (
            path text,
            line_id text,
            line text NOT NULL,
            overwritten boolean NOT NULL,
            PRIMARY KEY (path, line_id)
        );

        CREATE TABLE fact_wordings (
            fact_id text,
            seal text,
            gist text NOT NULL,
            text text,
            at bigint NOT NULL,
            journalled boolean NOT NULL,
            PRIMARY KEY (fact_id, seal)
        );
        CREATE INDEX ON fact_wordings (gist);
    """)
