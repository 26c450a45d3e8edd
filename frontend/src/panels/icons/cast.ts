import type { GraphNode, Session } from "../../api/types";
import { agentKey } from "../../faces/faces";

export interface CastMember {
  key: string;
  name: string;
  about: string | null;
  /** Null for a type of subagent that no file defines. */
  node: GraphNode | null;
}

/** Claude Code's own, listed before any has run. */
const BUILT_IN = ["Explore", "Plan", "general-purpose"];

/** Everyone who can have a face, by name. A key that has a face stays listed, so that it can be taken away. */
export function castOf(
  nodes: readonly GraphNode[],
  sessions: readonly Pick<Session, "subagents">[],
  keys: readonly string[],
): CastMember[] {
  const cast = new Map<string, CastMember>();
  const add = (key: string, name: string) => cast.set(key, { key, name, about: null, node: null });
  for (const key of keys) add(key, key.replace(/^global\./, ""));
  for (const type of BUILT_IN) add(agentKey({ type }), type);
  for (const subagent of sessions.flatMap((session) => session.subagents))
    add(agentKey(subagent), subagent.type);
  for (const node of nodes.filter((each) => each.type === "agent")) {
    cast.set(node.id, { key: node.id, name: node.title, about: node.description ?? null, node });
  }
  return [...cast.values()].sort((a, b) => a.name.localeCompare(b.name) || a.key.localeCompare(b.key));
}
