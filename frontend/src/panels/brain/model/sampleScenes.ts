import type { GraphEdge, GraphNode } from "../../../api/types";
import { unitHash } from "./hash";

/** Made-up graphs for the tests. */
export interface Sample {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export function note(id: string, fields: Partial<GraphNode> = {}): GraphNode {
  const type = fields.type ?? "root";
  const blank = { folder: null, description: null, updated: null, status: null, dir: null };
  return { ...blank, id, type, group: type, path: `${id}.md`, title: id, tags: [], degree: 0, ...fields };
}

export function link(source: string, target: string): GraphEdge {
  return { source, target, kind: "body", count: 1 };
}

/** A README, six hubs `hub0` to `hub5`, and notes `n0`... that each link to one hub and to one sibling. */
export function sampleVault(notes: number, { groups = 3, hubType = "project" } = {}): Sample {
  const nodes = [note("README"), ...[0, 1, 2, 3, 4, 5].map((i) => note(`hub${i}`, { type: hubType }))];
  const edges: GraphEdge[] = [];
  for (let i = 0; i < notes; i++) {
    nodes.push(note(`n${i}`, { group: `group${Math.floor(unitHash(`g${i}`) * groups)}` }));
    edges.push(link(`n${i}`, `hub${i % 6}`));
    if (i >= 6) edges.push(link(`n${i}`, `n${i - 6}`));
  }
  return { nodes, edges };
}
