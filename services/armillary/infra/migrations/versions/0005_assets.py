"""The hosts' scans, their nodes on the graph, and the chart that matches sessions to nodes."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE scans (
            host_id integer PRIMARY KEY REFERENCES hosts ON DELETE CASCADE,
            digest text NOT NULL,
            tools text[] NOT NULL,
            warnings text[] NOT NULL
        );
        CREATE TABLE checkouts (
            host_id integer REFERENCES scans ON DELETE CASCADE,
            number integer,
            root text NOT NULL,
            remote text,
            worked boolean NOT NULL,
            PRIMARY KEY (host_id, number)
        );
        CREATE TABLE assets (
            id text PRIMARY KEY,
            host_id integer NOT NULL REFERENCES scans ON DELETE CASCADE,
            checkout integer,
            kind text NOT NULL,
            tool text NOT NULL,
            name text NOT NULL,
            path text NOT NULL,
            disabled boolean NOT NULL,
            digest text NOT NULL,
            description text,
            text text
        );
        CREATE INDEX ON assets (host_id);

        CREATE TABLE chart (id integer PRIMARY KEY, digest text NOT NULL, value text NOT NULL);
        INSERT INTO chart VALUES (1, '', '{}');

        ALTER TABLE graph_nodes ADD label text, ADD scope text, ADD disabled boolean;
        ALTER TABLE sessions ADD repo_root text, ADD repo_remote text;
        UPDATE sessions
        SET repo_root = state::json -> 'repo' ->> 'root', repo_remote = state::json -> 'repo' ->> 'remote';
    """)
