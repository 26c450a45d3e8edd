import { patchItems, reuseItems } from "./patched";
import type { Graph, GraphEdge, GraphNode, VaultChange } from "./types";

const nodeKey = (node: GraphNode) => node.id;
const pairKey = (source: string, target: string) => `${source}\0${target}`;
const edgeKey = (edge: GraphEdge) => pairKey(edge.source, edge.target);

/** The graph after a `vault` event, or null if it must be fetched. What did not change keeps its identity. */
export function applyVaultChange(graph: Graph, { revision, delta }: VaultChange): Graph | null {
  if (revision <= graph.revision) return graph;
  if (delta === null || delta.base > graph.revision) return null;
  const removedEdges = delta.removedEdges.map(([source, target]) => pairKey(source, target));
  return {
    ...graph,
    revision,
    nodes: patchItems(graph.nodes, delta.nodes, delta.removedNodes, nodeKey),
    edges: patchItems(graph.edges, delta.edges, removedEdges, edgeKey),
    warnings: delta.warnings ?? graph.warnings,
  };
}

export function reuseGraph(cached: Graph, fresh: Graph): Graph {
  return {
    ...fresh,
    nodes: reuseItems(cached.nodes, fresh.nodes, nodeKey),
    edges: reuseItems(cached.edges, fresh.edges, edgeKey),
  };
}
