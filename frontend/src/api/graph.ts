import { useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { applyVaultChange, reuseGraph } from "./graphDelta";
import { patchedQuery } from "./patched";
import type { Graph, GraphNode, VaultChange } from "./types";

const graph = patchedQuery<Graph, VaultChange>(queryClient, {
  key: "graph",
  fetch: (signal) => body(api.GET("/api/graph", { signal })),
  apply: applyVaultChange,
  reuse: reuseGraph,
});

export const patchGraph = graph.receive;

/** The live graph. Unchanged nodes and edges keep their identity, as does a list in which nothing changed. */
export function useGraph() {
  return useQuery(graph.options);
}

/** The node that a route's target names: by path, else by id. */
export function findNode(nodes: GraphNode[], target: string): GraphNode | undefined {
  const name = target.normalize("NFC");
  return nodes.find((node) => node.path === name) ?? nodes.find((node) => node.id === name);
}
