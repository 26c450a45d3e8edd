"""The files that tool calls used."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE file_uses (
            session_id bigint,
            call integer,
            number integer,
            at bigint NOT NULL,
            path text NOT NULL,
            access text NOT NULL,
            certain boolean NOT NULL,
            pattern boolean NOT NULL,
            machine text,
            place text,
            place_path text,
            in_repo boolean NOT NULL,
            PRIMARY KEY (session_id, call, number),
            FOREIGN KEY (session_id, call) REFERENCES tool_calls ON DELETE CASCADE
        );
        CREATE INDEX ON file_uses (place, place_path) WHERE place IS NOT NULL;
        CREATE INDEX ON file_uses (at) WHERE access = 'write' AND place IS NOT NULL;

        CREATE TABLE command_kinds (
            session_id bigint,
            call integer,
            kind text NOT NULL,
            PRIMARY KEY (session_id, call),
            FOREIGN KEY (session_id, call) REFERENCES tool_calls ON DELETE CASCADE
        );

        CREATE TABLE file_gaps (
            session_id bigint,
            call integer,
            unnamed integer NOT NULL,
            unread integer NOT NULL,
            unknown_commands integer NOT NULL,
            PRIMARY KEY (session_id, call),
            FOREIGN KEY (session_id, call) REFERENCES tool_calls ON DELETE CASCADE
        );
    """)
