"""The vault's index: notes, links, the graph and the indexer's state."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE notes (
            path text COLLATE "C" PRIMARY KEY,
            id text COLLATE "C" NOT NULL UNIQUE DEFERRABLE INITIALLY DEFERRED,
            disk_path bytea NOT NULL,
            title text NOT NULL,
            type text NOT NULL,
            folder text,
            excluded boolean NOT NULL,
            tags text[] NOT NULL,
            aliases text[] NOT NULL,
            dirs text[] NOT NULL,
            repos text[] NOT NULL,
            warnings text[] NOT NULL,
            frontmatter json NOT NULL,
            digest text NOT NULL,
            stamp text NOT NULL,
            facts text NOT NULL
        );
        CREATE TABLE attachments (
            path text COLLATE "C" PRIMARY KEY,
            disk_path bytea NOT NULL
        );
        CREATE TABLE names (
            key text COLLATE "C" NOT NULL,
            path text COLLATE "C" NOT NULL,
            PRIMARY KEY (key, path)
        );
        CREATE TABLE links (
            source text COLLATE "C" NOT NULL,
            position integer NOT NULL,
            text text NOT NULL,
            form text NOT NULL,
            target text COLLATE "C",
            node text COLLATE "C",
            excerpts json NOT NULL,
            PRIMARY KEY (source, position)
        );
        CREATE INDEX links_node_idx ON links (node);
        CREATE TABLE graph_nodes (
            id text COLLATE "C" PRIMARY KEY,
            type text NOT NULL,
            "group" text NOT NULL,
            path text,
            title text NOT NULL,
            folder text,
            description text,
            tags text[] NOT NULL,
            updated text,
            status text,
            dir text,
            degree integer NOT NULL
        );
        CREATE TABLE graph_edges (
            source text COLLATE "C" NOT NULL,
            target text COLLATE "C" NOT NULL,
            kind text NOT NULL,
            count integer NOT NULL,
            PRIMARY KEY (source, target)
        );
        CREATE TABLE index_state (
            id integer PRIMARY KEY CHECK (id = 1),
            revision bigint NOT NULL DEFAULT 0,
            vault text NOT NULL DEFAULT '',
            signature text NOT NULL DEFAULT '',
            flavour json NOT NULL DEFAULT '{}',
            warnings text[] NOT NULL DEFAULT '{}',
            notes integer NOT NULL DEFAULT 0,
            busy boolean NOT NULL DEFAULT true,
            done integer NOT NULL DEFAULT 0,
            total integer NOT NULL DEFAULT 0,
            polling boolean NOT NULL DEFAULT false,
            reindex_requested bigint NOT NULL DEFAULT 0,
            reindex_completed bigint NOT NULL DEFAULT 0
        );
        INSERT INTO index_state (id) VALUES (1);
    """)
