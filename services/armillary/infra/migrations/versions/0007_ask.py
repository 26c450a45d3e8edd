"""The queue of questions, and the saved conversations."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE asks (
            id text PRIMARY KEY,
            state text NOT NULL,
            asked_at timestamptz NOT NULL DEFAULT now(),
            sent_at timestamptz NOT NULL DEFAULT now(),
            ended_at timestamptz,
            leased_until timestamptz,
            awaited_until timestamptz,
            worker text,
            provider text,
            model text,
            usage json,
            cost_usd double precision,
            question text,
            project text,
            history json,
            grounds json,
            draft text,
            answer json,
            error text
        );
        CREATE INDEX asks_unwiped_idx ON asks (state) WHERE question IS NOT NULL;

        CREATE TABLE ask_recipient (id integer PRIMARY KEY, recipient json NOT NULL);

        CREATE TABLE conversations (
            id text PRIMARY KEY,
            title text NOT NULL,
            started_at bigint NOT NULL,
            updated_at bigint NOT NULL,
            turn_count integer NOT NULL,
            provider text NOT NULL,
            model text
        );
        CREATE INDEX conversations_updated_at_id_idx ON conversations (updated_at, id);

        CREATE TABLE exchanges (
            conversation_id text REFERENCES conversations ON DELETE CASCADE,
            position integer,
            question text NOT NULL,
            answer text NOT NULL,
            details json NOT NULL,
            digest text NOT NULL,
            used text[] NOT NULL,
            PRIMARY KEY (conversation_id, position)
        );
        CREATE INDEX exchanges_digest_idx ON exchanges (digest);
    """)
