"""The whole graph, read from the index."""

import json

from sqlalchemy import text
from sqlalchemy.orm import Session

from armillary.infra.schema import iso_now

# Postgres writes the JSON: building models for 60,000 rows would take many times as long.
_GRAPH = text("""
    SELECT revision, warnings,
        (SELECT string_agg(row_to_json(n)::text, ',') FROM (SELECT * FROM graph_nodes ORDER BY id) n),
        (SELECT string_agg(row_to_json(e)::text, ',') FROM (SELECT * FROM graph_edges ORDER BY source, target) e)
    FROM index_state
""")


def graph_json(db: Session, vault_path: str) -> str:
    """A `schemas.Graph`, already encoded. One statement reads it, so it is all of one revision."""
    revision, warnings, nodes, edges = db.execute(_GRAPH).one()
    head = json.dumps({"generatedAt": iso_now(), "vaultPath": vault_path, "revision": revision, "warnings": warnings})
    return f'{head[:-1]},"nodes":[{nodes or ""}],"edges":[{edges or ""}]}}'
