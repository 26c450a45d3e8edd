/** Builders of API objects, for tests. */

import type { Graph, GraphEdge, GraphNode, Session, Subagent } from "./types";

export function node(id: string, fields: Partial<GraphNode> = {}): GraphNode {
  const unset = { folder: null, description: null, updated: null, status: null, dir: null };
  return {
    id,
    type: "root",
    group: "root",
    path: `${id}.md`,
    title: id,
    tags: [],
    degree: 0,
    ...{ label: null, scope: null, disabled: null },
    ...unset,
    ...fields,
  };
}

export function edge(source: string, target: string, count = 1): GraphEdge {
  return { source, target, kind: "body", count };
}

export function graph(revision: number, nodes: GraphNode[], edges: GraphEdge[] = []): Graph {
  return { generatedAt: "", vaultPath: "/vault", revision, nodes, edges, warnings: [] };
}

export function session(sessionId: string, fields: Partial<Session> = {}): Session {
  return {
    ...{ sessionId, source: "claude-code", host: "laptop", state: "running", status: "active", kind: "work" },
    ...{ project: null, cwd: null, activity: null, prompt: null, model: null, stale: false, sawStart: true },
    ...{
      startedAt: 0,
      lastSeen: 0,
      toolCount: 0,
      promptCount: 0,
      errorCount: 0,
      subagentStops: 0,
      waiting: 0,
    },
    nodeId: null,
    subagents: [],
    ...fields,
  };
}

export function subagent(id: string, fields: Partial<Subagent> = {}): Subagent {
  const unset = { parentId: null, nodeId: null, description: null, endedAt: null };
  return {
    id,
    type: "agent",
    status: "done",
    background: false,
    startedAt: 0,
    toolCount: 0,
    ...unset,
    ...fields,
  };
}
