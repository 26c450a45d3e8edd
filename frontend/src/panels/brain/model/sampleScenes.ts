import { edge, node } from "../../../api/samples";
import type { GraphEdge, GraphNode } from "../../../api/types";
import { unitHash } from "./hash";

/** Made-up graphs for the tests. */
export interface Sample {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export function note(id: string, fields: Partial<GraphNode> = {}): GraphNode {
  return node(id, { group: fields.type ?? "root", ...fields });
}

export { edge as link };

/** A README, six hubs `hub0` to `hub5`, and notes `n0`... that each link to one hub and to one sibling. */
export function sampleVault(notes: number, { groups = 3, hubType = "project" } = {}): Sample {
  const nodes = [note("README"), ...[0, 1, 2, 3, 4, 5].map((i) => note(`hub${i}`, { type: hubType }))];
  const edges: GraphEdge[] = [];
  for (let i = 0; i < notes; i++) {
    nodes.push(note(`n${i}`, { group: `group${Math.floor(unitHash(`g${i}`) * groups)}` }));
    edges.push(edge(`n${i}`, `hub${i % 6}`));
    if (i >= 6) edges.push(edge(`n${i}`, `n${i - 6}`));
  }
  return { nodes, edges };
}
