"""The search index: chunks, postings and vectors."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute("""
        CREATE EXTENSION IF NOT EXISTS vector;

        CREATE TABLE search_notes (
            number integer PRIMARY KEY,
            path text COLLATE "C" NOT NULL UNIQUE,
            digest text NOT NULL,
            rules text NOT NULL,
            private boolean NOT NULL,
            day date NOT NULL,
            chunks integer NOT NULL,
            length integer NOT NULL,
            characters integer NOT NULL
        );
        CREATE TABLE search_terms (note integer PRIMARY KEY, terms text NOT NULL, counts bytea NOT NULL);
        CREATE TABLE search_chunks (
            note integer,
            position integer,
            context text NOT NULL,
            headings text[] NOT NULL,
            anchor text,
            text text NOT NULL,
            PRIMARY KEY (note, position)
        );
        CREATE TABLE search_postings (
            term text COLLATE "C",
            block integer,
            data bytea NOT NULL,
            PRIMARY KEY (term, block)
        );
        ALTER TABLE search_postings ALTER data SET STORAGE EXTERNAL;

        CREATE TABLE search_sketches (
            note integer,
            position integer,
            hash bytea NOT NULL,
            bits bit varying,
            PRIMARY KEY (note, position)
        );
        CREATE INDEX search_sketches_pending_idx ON search_sketches (note, position) WHERE bits IS NULL;
        CREATE TABLE search_vectors (hash bytea PRIMARY KEY, vector halfvec NOT NULL);
        ALTER TABLE search_vectors ALTER vector SET STORAGE MAIN;

        CREATE TABLE search_state (
            id integer PRIMARY KEY,
            revision bigint NOT NULL,
            model text,
            floor double precision NOT NULL,
            failure text
        );
        INSERT INTO search_state VALUES (1, -1, NULL, 1, NULL);
    """)
