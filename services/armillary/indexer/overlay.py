"""Lays the Agents orbit over the vault's graph, which knows nothing of it."""

import hashlib
from collections import Counter

from psycopg import sql

from armillary.domain.assets.holdings import Holdings
from armillary.domain.assets.orbit import GROUP, Orbit, draw_orbit
from armillary.domain.assets.survey import TOPIC, current_holdings, read_visits
from armillary.domain.projects.atlas import Chart, Claim, Site
from armillary.domain.projects.lookup import CHART_JSON
from armillary.domain.sessions.board import announce_new_matches
from armillary.domain.vault.edges import Weight
from armillary.domain.vault.graph import GraphChanges, GraphNode, VaultGraph
from armillary.domain.vault.grouping import TEMPLATE
from armillary.domain.vault.resolver import is_note, path_key
from armillary.indexer.inventory import Batch
from armillary.indexer.store import Connection
from armillary.infra import bus
from armillary.infra.db import transaction

_SCANNED = Weight("scan", 1)
_Declared = tuple[tuple[str, ...], tuple[str, ...]]


def _stored_orbit(db: Connection) -> Orbit:
    columns = sql.SQL(", ").join(map(sql.Identifier, GraphNode._fields))
    rows = db.execute(
        sql.SQL('SELECT {} FROM graph_nodes WHERE path IS NULL AND "group" = %s').format(columns), [GROUP]
    )
    nodes = {row[0]: GraphNode(*row)._replace(tags=()) for row in rows}
    edges = set(db.execute("SELECT source, target FROM graph_edges WHERE kind = 'scan'"))
    ((chart,),) = db.execute("SELECT value FROM chart")
    return Orbit(nodes, edges, CHART_JSON.validate_json(chart))


class Overlay:
    def __init__(self, db: Connection, vault: str) -> None:
        self._db, self._vault = db, vault
        self._orbit = _stored_orbit(db)
        self._saved: Chart = self._orbit.chart
        self._announced: Chart = self._orbit.chart
        rows = db.execute("SELECT path, dirs, repos FROM notes WHERE dirs <> '{}' OR repos <> '{}'")
        self._declared: dict[str, _Declared] = {path: (tuple(dirs), tuple(repos)) for path, dirs, repos in rows}
        self._holdings, self._visits = Holdings(), list[Site]()
        self._stale, self._rescanned = True, False
        self._taken: dict[str, bool] = {}
        """Each id that the orbit asked about, and whether the vault had it."""
        self.survey()

    @property
    def unsaved(self) -> bool:
        return self._orbit.chart is not self._saved

    def survey(self) -> bool:
        """Whether the scans, or the folders that agents work in, have changed."""
        with transaction(snapshot=True) as db:
            holdings, visits = current_holdings(db), read_visits(db)
        self._rescanned |= holdings is not self._holdings
        self._stale |= holdings is not self._holdings or visits != self._visits
        self._holdings, self._visits = holdings, visits
        return self._stale

    def forget(self) -> None:
        """For a rebuild, which empties the tables."""
        self._orbit, self._declared, self._stale = Orbit(chart=self._orbit.chart), {}, True

    def join(self, batch: Batch, graph: VaultGraph, changes: GraphChanges) -> None:
        """Adds to `changes`, which `batch` has just made to `graph`, what follows for the orbit."""
        for path in batch.removed:
            self._declared.pop(path, None)
        for path, note in batch.notes.items():
            self._declared.pop(path, None)
            if note.dirs or note.repos:
                self._declared[path] = tuple(note.dirs), tuple(note.repos)

        before, claims = self._orbit, self._claims(graph)
        contested = any(was != (id_ in graph.nodes or graph.catalogue.has_id(id_)) for id_, was in self._taken.items())
        if self._stale or contested or claims != before.chart.claims:
            self._draw(graph, claims)
        _merge(before, self._orbit, graph, changes)

    def save(self) -> None:
        """In the transaction that writes the graph."""
        if self.unsaved:
            value = CHART_JSON.dump_json(self._orbit.chart)
            digest = hashlib.sha256(value).hexdigest()
            self._db.execute("UPDATE chart SET digest = %s, value = %s", [digest, value.decode()])
            self._saved = self._orbit.chart

    def announce(self) -> None:
        """After that transaction: a session stored any later is matched by the new chart anyway."""
        if self._saved is not self._announced:
            with transaction() as db:
                announce_new_matches(db, self._announced, self._saved)
            self._announced = self._saved
        if self._rescanned:
            bus.publish(TOPIC)
            self._rescanned = False

    def _draw(self, graph: VaultGraph, claims: list[Claim]) -> None:
        def taken(id_: str) -> bool:
            return self._taken.setdefault(id_, id_ in graph.nodes or graph.catalogue.has_id(id_))

        self._taken, self._stale = {}, False
        self._orbit = draw_orbit(self._holdings, self._visits, claims, taken)
        if self._orbit.chart == self._saved:
            self._orbit.chart = self._saved

    def _claims(self, graph: VaultGraph) -> list[Claim]:
        """Project notes come first, and the vault's own README last."""

        def drawn(path: str) -> GraphNode | None:
            node = graph.nodes.get(graph.catalogue.ids.get(path, ""))
            return node if node and node.path == path and node.type != TEMPLATE else None

        notes = sorted((node.type != "project", path, node.id) for path in self._declared if (node := drawn(path)))
        claims = [Claim(id_, *self._declared[path]) for _, path, id_ in notes]
        readmes = sorted(filter(is_note, graph.catalogue.lookup(path_key("README.md"))))
        return claims + [Claim(node.id, (self._vault,)) for path in readmes[:1] if (node := drawn(path))]


def _merge(before: Orbit, after: Orbit, graph: VaultGraph, changes: GraphChanges) -> None:
    """An id or a pair may pass between the vault and the orbit in one step, so neither's removal is the last word."""
    linked = Counter(source for source, _ in after.edges)
    touched = set(changes.nodes)
    if after is not before:
        moved = before.edges ^ after.edges
        touched |= {id_ for id_, _ in before.nodes.items() ^ after.nodes.items()} | {source for source, _ in moved}
        for pair in moved:
            changes.edges[pair] = _SCANNED if pair in after.edges else changes.edges.get(pair)
    for id_ in touched:
        if id_ in after.nodes:
            changes.nodes[id_] = after.nodes[id_]
        elif node := graph.nodes.get(id_):
            changes.nodes[id_] = node._replace(degree=node.degree + linked[id_]) if id_ in linked else node
        else:
            changes.nodes[id_] = None
