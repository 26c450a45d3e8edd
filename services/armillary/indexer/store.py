"""Keeps the index tables equal to the graph in memory.

Everything goes through the connection that holds the indexer's lock, so a copy that lost it cannot write.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg import sql
from pydantic_core import from_json, to_json

from armillary.domain.vault.catalogue import Attachment
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.graph import GraphChanges, GraphNode, VaultGraph
from armillary.domain.vault.grouping import folder_of
from armillary.domain.vault.lookup import FLAVOUR_JSON
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.parsing import Facts, Link, attachment_keys
from armillary.domain.vault.places import MEMORY
from armillary.indexer.inventory import Batch, File

Connection = psycopg.Connection[Any]
TABLES = ("notes", "attachments", "names", "links", "graph_nodes", "graph_edges")

# Column types let COPY run in binary, which is quicker, most of all for arrays.
_NOTE = {
    **dict.fromkeys(("path", "id", "title", "type", "folder", "digest", "stamp", "facts", "frontmatter"), "text"),
    **dict.fromkeys(("tags", "aliases", "dirs", "repos", "warnings"), "text[]"),
    "disk_path": "bytea",
    "excluded": "bool",
}
_LINK = {"position": "int4", **dict.fromkeys(("source", "text", "form", "target", "node", "excerpts"), "text")}
_NODE = dict.fromkeys(GraphNode._fields, "text") | {"tags": "text[]", "degree": "int4", "disabled": "bool"}
_EDGE = {"source": "text", "target": "text", "kind": "text", "count": "int4"}


@dataclass(slots=True)
class Stored:
    """The part of `index_state` that describes what the tables hold."""

    revision: int
    vault: str
    signature: str
    flavour: Flavour
    warnings: list[str]
    notes: int


def load_state(db: Connection) -> Stored:
    (row,) = db.execute("SELECT revision, vault, signature, flavour, warnings, notes FROM index_state")
    revision, vault, signature, flavour, warnings, notes = row
    return Stored(revision, vault, signature, FLAVOUR_JSON.validate_python(flavour), warnings, notes)


def update_state(db: Connection, **values: Any) -> None:
    if "flavour" in values:
        values["flavour"] = FLAVOUR_JSON.dump_json(values["flavour"]).decode()
    assignments = (sql.SQL("{} = {}").format(sql.Identifier(name), sql.Placeholder(name)) for name in values)
    db.execute(sql.SQL("UPDATE index_state SET {}").format(sql.SQL(", ").join(assignments)), values)


def pending_reindex(db: Connection) -> int | None:
    row = db.execute("SELECT reindex_requested FROM index_state WHERE reindex_requested > reindex_completed").fetchone()
    return int(row[0]) if row else None


def holds_vault_notes(db: Connection) -> bool:
    """Skills and the memory folder's notes aside."""
    query = "SELECT FROM notes WHERE NOT starts_with(path, %s) AND NOT starts_with(path, '.') LIMIT 1"
    return db.execute(query, [f"{MEMORY}/"]).fetchone() is not None


def load_digests(db: Connection) -> dict[str, str]:
    return dict(db.execute("SELECT path, digest FROM notes UNION ALL SELECT path, '' FROM attachments").fetchall())


def load_files(db: Connection, flavour: Flavour) -> tuple[dict[str, File], dict[str, Facts | Attachment]]:
    files: dict[str, File] = {}
    entries: dict[str, Facts | Attachment] = {}
    for path, disk_path, stamp, digest, facts in db.execute("SELECT path, disk_path, stamp, digest, facts FROM notes"):
        files[path], entries[path] = File(os.fsdecode(disk_path), stamp, digest), _facts(facts)
    for path, disk_path in db.execute("SELECT path, disk_path FROM attachments"):
        files[path], entries[path] = File(os.fsdecode(disk_path)), Attachment(attachment_keys(path, flavour))
    return files, entries


def _facts(encoded: str) -> Facts:
    keys, title, links, tags, warnings, *labels = from_json(encoded)
    restored = tuple([Link(Target(*target), kind, times) for target, kind, times in links])
    return Facts(tuple(keys), title, restored, tuple(tags), tuple(warnings), *labels)


def clear(db: Connection) -> None:
    # Not TRUNCATE: readers keep the old index until the new one commits.
    for table in TABLES:
        db.execute(sql.SQL("DELETE FROM {}").format(sql.Identifier(table)))


def analyze(db: Connection) -> None:
    """Without statistics after a bulk load, the planner may read a whole table for one note."""
    with db.transaction():
        db.execute("SET LOCAL default_statistics_target = 5")
        db.execute(sql.SQL("ANALYZE (SKIP_LOCKED) {}").format(sql.SQL(", ").join(map(sql.Identifier, TABLES))))


def delete_stale(db: Connection, batch: Batch, changes: GraphChanges) -> None:
    paths = [(path,) for path in batch.edits]
    _delete(db, "notes", ["path"], paths)
    _delete(db, "attachments", ["path"], paths)
    _delete(db, "links", ["source"], paths)
    _delete(db, "names", ["key", "path"], changes.relinking.removed_names)
    _delete(db, "graph_nodes", ["id"], [(id_,) for id_ in changes.nodes])
    _delete(db, "graph_edges", ["source", "target"], list(changes.edges))


def write(db: Connection, batch: Batch, changes: GraphChanges, graph: VaultGraph, files: dict[str, File]) -> None:
    """Follows `clear` or `delete_stale`, in their transaction."""
    copy_rows(db, "notes", _NOTE, _note_rows(batch, graph, files))
    copy_rows(db, "links", _LINK, _link_rows(batch, graph))
    attachments = ((path, os.fsencode(files[path].disk_path)) for path in batch.attachments)
    copy_rows(db, "attachments", {"path": "text", "disk_path": "bytea"}, attachments)
    copy_rows(db, "names", {"key": "text", "path": "text"}, changes.relinking.added_names)
    copy_rows(db, "graph_nodes", _NODE, (n._replace(tags=list(n.tags)) for n in changes.nodes.values() if n))  # type: ignore[arg-type]
    copy_rows(db, "graph_edges", _EDGE, ((*pair, *weight) for pair, weight in changes.edges.items() if weight))

    catalogue = graph.catalogue
    if renamed := [(path, catalogue.ids[path]) for path in changes.relinking.renamed - batch.notes.keys()]:
        db.execute(
            "UPDATE notes SET id = v.id FROM unnest(%s::text[], %s::text[]) v (path, id) WHERE notes.path = v.path",
            _columns(renamed),
            prepare=False,
        )
    if moved := [
        (source, position, *ends)
        for source in changes.relinking.sources - batch.notes.keys() - set(batch.removed)
        for position, ends in enumerate(zip(catalogue.targets[source], graph.leads_to[source], strict=True))
    ]:
        db.execute(
            """
            UPDATE links SET target = v.target, node = v.node
            FROM unnest(%s::text[], %s::int[], %s::text[], %s::text[]) v (source, position, target, node)
            WHERE (links.source, links.position) = (v.source, v.position)
              AND (links.target, links.node) IS DISTINCT FROM (v.target, v.node)
            """,
            _columns(moved),
            prepare=False,
        )
    if batch.restamped:
        db.execute(
            "UPDATE notes SET stamp = v.stamp FROM unnest(%s::text[], %s::text[]) v (path, stamp)"
            " WHERE notes.path = v.path",
            _columns([(path, files[path].stamp) for path in batch.restamped]),
            prepare=False,
        )


def _note_rows(batch: Batch, graph: VaultGraph, files: dict[str, File]) -> Iterator[Sequence[Any]]:
    for path, note in batch.notes.items():
        facts, file = note.facts, files[path]
        yield (
            *(path, graph.catalogue.ids[path], facts.title, graph.grouping.type_of(path, facts), folder_of(path)),
            *(file.digest, file.stamp, to_json(facts).decode(), to_json(note.properties).decode()),
            *(list(facts.tags), note.aliases, note.dirs, note.repos, list(facts.warnings)),
            *(os.fsencode(file.disk_path), graph.catalogue.flavour.excludes(path)),
        )


def _link_rows(batch: Batch, graph: VaultGraph) -> Iterator[Sequence[Any]]:
    for path, note in batch.notes.items():
        links = zip(note.facts.links, graph.catalogue.targets[path], graph.leads_to[path], note.excerpts, strict=True)
        for position, (link, target, node, excerpts) in enumerate(links):
            yield position, path, link.target.text, link.target.form, target, node, to_json(excerpts).decode()


def _columns(rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
    return [list(column) for column in zip(*rows, strict=True)]


def _delete(db: Connection, table: str, key: list[str], rows: Sequence[tuple[str, ...]]) -> None:
    if rows:
        statement = sql.SQL("DELETE FROM {} WHERE ({}) IN (SELECT * FROM unnest({}))").format(
            sql.Identifier(table),
            sql.SQL(", ").join(map(sql.Identifier, key)),
            sql.SQL(", ").join([sql.SQL("%s::text[]")] * len(key)),
        )
        # A plan cached while the table was small would go on reading all of it.
        db.execute(statement, _columns(rows), prepare=False)


def copy_rows(db: Connection, table: str, columns: dict[str, str], rows: Iterable[Sequence[Any]]) -> None:
    statement = sql.SQL("COPY {} ({}) FROM STDIN (FORMAT BINARY)").format(
        sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, columns))
    )
    with db.cursor() as cursor, cursor.copy(statement) as copy:
        copy.set_types(list(columns.values()))
        for row in rows:
            copy.write_row(row)
