"""Changes to the graph, as browsers receive them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from armillary.domain.vault.edges import Pair
from armillary.domain.vault.graph import GraphChanges
from armillary.domain.vault.schemas import Edge, GraphDelta, Node, VaultChange

MAX_DELTA_ITEMS = 2_000
MAX_FILES = 1_000


def delta_of(changes: GraphChanges, base: int, warnings: list[str] | None) -> GraphDelta | None:
    """None when refetching the graph would be as cheap."""
    if len(changes.nodes) + len(changes.edges) > MAX_DELTA_ITEMS:
        return None
    nodes = {id_: Node(**node._asdict()) if node else None for id_, node in changes.nodes.items()}
    edges = {
        pair: Edge(source=pair[0], target=pair[1], kind=weight.kind, count=weight.times) if weight else None
        for pair, weight in changes.edges.items()
    }
    return _delta(base, nodes, edges, warnings)


def merge_changes(changes: Sequence[VaultChange]) -> VaultChange:
    """One change with the effect of all, in order. If one between them was lost, there is no delta."""
    files = sorted({path for change in changes for path in change.files})[:MAX_FILES]
    deltas = [change.delta for change in changes if change.delta]
    unbroken = all(after.delta and after.delta.base == before.revision for before, after in pairwise(changes))
    merged = _merge(deltas) if unbroken and len(deltas) == len(changes) else None
    return VaultChange(files=files, revision=changes[-1].revision, delta=merged)


def _merge(deltas: list[GraphDelta]) -> GraphDelta | None:
    # What came and went again stays among the removals: a client may hold a revision in between.
    nodes: dict[str, Node | None] = {}
    edges: dict[Pair, Edge | None] = {}
    warnings = None
    for delta in deltas:
        nodes |= dict.fromkeys(delta.removed_nodes) | {node.id: node for node in delta.nodes}
        edges |= dict.fromkeys(delta.removed_edges) | {(edge.source, edge.target): edge for edge in delta.edges}
        warnings = warnings if delta.warnings is None else delta.warnings
    return _delta(deltas[0].base, nodes, edges, warnings) if len(nodes) + len(edges) <= MAX_DELTA_ITEMS else None


def _delta(
    base: int, nodes: Mapping[str, Node | None], edges: Mapping[Pair, Edge | None], warnings: list[str] | None
) -> GraphDelta:
    return GraphDelta(
        base=base,
        nodes=[node for node in nodes.values() if node],
        removed_nodes=[id_ for id_, node in nodes.items() if not node],
        edges=[edge for edge in edges.values() if edge],
        removed_edges=[pair for pair, edge in edges.items() if not edge],
        warnings=warnings,
    )
