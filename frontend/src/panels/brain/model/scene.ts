import type { GraphEdge, GraphNode } from "../../../api/types";
import { unitHash } from "./hash";

/** A node as the sky holds it. `x` and `y` are where it is now, in world units, and change as it eases. */
export interface Body {
  readonly id: string;
  readonly node: GraphNode;
  readonly neighbours: Body[];
  /** How many times each neighbour is linked. */
  readonly ties: number[];
  /** Stable scatter in [0, 1). */
  readonly seed: number;
  /** Radius in world units. */
  size: number;
  /** Who wins a contested label or a tie among matches. */
  importance: number;
  x: number;
  y: number;
  /** Toward the eye, from about -1 to 1. It is 0 in the flat layouts. */
  depth: number;
}

export interface Link {
  readonly a: Body;
  readonly b: Body;
}

export interface Scene {
  /** Most important first. */
  readonly bodies: readonly Body[];
  readonly byId: ReadonlyMap<string, Body>;
  readonly links: readonly Link[];
  readonly core: Body | null;
  /** Each group's members, the core among them. */
  readonly groups: ReadonlyMap<string, readonly Body[]>;
}

const CORE_NAMES = ["memory.md", "readme.md", "index.md", "home.md"];
const CORE_SIZE = 12;
/** Room for a face. */
const AGENT_SIZE = 6.4;

export function compareIds(a: { id: string }, b: { id: string }): number {
  return a.id < b.id ? -1 : Number(a.id > b.id);
}

/** `formerCore` keeps its place in a vault with no index note, so that two rival hubs never trade it. */
export function buildScene(
  nodes: readonly GraphNode[],
  edges: readonly GraphEdge[],
  formerCore?: string,
): Scene {
  const byId = new Map<string, Body>();
  for (const node of nodes) {
    const { id } = node;
    byId.set(id, {
      id,
      node,
      neighbours: [],
      ties: [],
      seed: unitHash(id),
      size: 0,
      importance: 0,
      x: 0,
      y: 0,
      depth: 0,
    });
  }
  const links: Link[] = [];
  for (const edge of edges) {
    const a = byId.get(edge.source);
    const b = byId.get(edge.target);
    if (!a || !b || a === b) continue;
    a.neighbours.push(b);
    b.neighbours.push(a);
    a.ties.push(edge.count);
    b.ties.push(edge.count);
    links.push({ a, b });
  }

  const bodies = [...byId.values()];
  // Where thousands of notes are all well linked, only those above the crowd should look large.
  const usual = bodies.length > 1000 ? Math.max(1, Math.round((2 * links.length) / bodies.length / 2.5)) : 1;
  for (const body of bodies) weigh(body, usual);
  bodies.sort((a, b) => b.importance - a.importance || compareIds(a, b));
  const core = chooseCore(bodies, formerCore);
  if (core) {
    core.size = CORE_SIZE;
    core.importance = Number.MAX_SAFE_INTEGER;
    bodies.unshift(...bodies.splice(bodies.indexOf(core), 1));
  }

  const groups = new Map<string, Body[]>();
  for (const body of bodies) {
    const members = groups.get(body.node.group);
    if (members) members.push(body);
    else groups.set(body.node.group, [body]);
  }
  return { bodies, byId, links, core, groups };
}

function weigh(body: Body, usual: number): void {
  const degree = body.neighbours.length;
  const { type } = body.node;
  const size = Math.min(8, 2.7 + 0.62 * Math.sqrt(degree / usual));
  if (type === "project") {
    body.size = size + 1 / usual;
    body.importance = (1 + 2 / usual) * degree + 10 / usual;
  } else if (type === "unresolved" || type === "template") {
    body.size = Math.min(size, 4.5);
    body.importance = degree / 4;
  } else {
    body.size = type === "agent" ? Math.max(size, AGENT_SIZE) : size;
    body.importance = degree + 1;
  }
}

function chooseCore(ranked: readonly Body[], former: string | undefined): Body | null {
  const notes = ranked.filter((body) => body.node.path);
  const named = notes.filter((body) => CORE_NAMES.includes(body.node.path?.toLowerCase() ?? ""));
  for (const name of CORE_NAMES) {
    const index = named.find((body) => body.node.path?.toLowerCase() === name);
    if (index) return index;
  }
  const most = notes.reduce((best, body) => Math.max(best, body.neighbours.length), 0);
  const kept = notes.find((body) => body.id === former && body.neighbours.length * 2 >= most);
  return kept ?? notes.find((body) => body.neighbours.length === most) ?? null;
}
