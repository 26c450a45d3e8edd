"""Which sessions used which notes, and when each session changed its state."""

from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE file_uses ADD note_name text;
        CREATE INDEX file_uses_note_name_idx ON file_uses (note_name) INCLUDE (session_id, path, access, at)
            WHERE note_name IS NOT NULL;
        CREATE INDEX file_uses_of_notes_at_idx ON file_uses (at) WHERE note_name IS NOT NULL;
        CREATE INDEX file_uses_place_session_id_idx ON file_uses (place, session_id) INCLUDE (at)
            WHERE place IS NOT NULL;
        CREATE INDEX ON memory_uses (at);

        CREATE TABLE session_shifts (
            session_id bigint REFERENCES sessions ON DELETE CASCADE,
            at bigint,
            state text NOT NULL,
            says text,
            PRIMARY KEY (session_id, at)
        );
    """)
