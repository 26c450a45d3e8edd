import type { TraceEntry } from "../../api/types";
import { groupBy } from "../../groupBy";

export const VIEWS = ["all", "chat", "changes"] as const;
export type View = (typeof VIEWS)[number];

export interface Tally {
  steps: number;
  failed: number;
  added: number;
  removed: number;
}

export interface Turn extends Tally {
  /** Its prompt, or a compaction. */
  entry: TraceEntry;
  /** Null for a compaction. */
  number: number | null;
}

export interface Tree {
  byKey: ReadonlyMap<string, TraceEntry>;
  /** By the key of a spawning step. The main agent's are under "". */
  children: ReadonlyMap<string, readonly TraceEntry[]>;
  /** What lies under a spawning step, at any depth. */
  within: ReadonlyMap<string, Tally>;
  turns: readonly Turn[];
}

export interface Row {
  entry: TraceEntry;
  depth: number;
  open: boolean;
}

export interface Choices {
  view: View;
  reasoning: boolean;
  /** Shown, with the steps above it, whatever else is chosen. */
  target: string | null;
  toggled: ReadonlyMap<string, boolean>;
}

const nothing = (): Tally => ({ steps: 0, failed: 0, added: 0, removed: 0 });

function add(tally: Tally, entry: TraceEntry, within: Tally = nothing()): void {
  tally.steps += Number(entry.type === "step") + within.steps;
  tally.failed += Number(entry.outcome === "error") + within.failed;
  tally.added += (entry.added ?? 0) + within.added;
  tally.removed += (entry.removed ?? 0) + within.removed;
}

export function treeOf(entries: readonly TraceEntry[]): Tree {
  const children = groupBy(entries, (entry) => entry.parent ?? "");
  const within = new Map<string, Tally>();
  function tallyUnder(key: string): Tally | undefined {
    const under = children.get(key);
    if (!under) return undefined;
    const tally = nothing();
    for (const entry of under) add(tally, entry, tallyUnder(entry.key));
    within.set(key, tally);
    return tally;
  }
  tallyUnder("");

  const turns: Turn[] = [];
  let turn: Turn | undefined;
  for (const entry of children.get("") ?? []) {
    if (entry.type === "prompt") {
      turn = { entry, number: (turn?.number ?? 0) + 1, ...nothing() };
      turns.push(turn);
    } else if (entry.type === "compaction") turns.push({ entry, number: null, ...nothing() });
    else if (turn) add(turn, entry, within.get(entry.key));
  }
  return { byKey: new Map(entries.map((entry) => [entry.key, entry])), children, within, turns };
}

/** An entry's key, and those of the steps that it is nested in. */
export function pathTo(tree: Tree, key: string | null): Set<string> {
  const path = new Set<string>();
  for (let at = key; at && !path.has(at); at = tree.byKey.get(at)?.parent ?? null) path.add(at);
  return path;
}

const changesFiles = (entry: TraceEntry) =>
  Boolean(entry.added || entry.removed) || (entry.kind === "edit" && entry.outcome === "ok");

/** What is on show, from top to bottom. */
export function rowsOf(tree: Tree, { view, reasoning, target, toggled }: Choices): Row[] {
  const path = pathTo(tree, target);
  const rows: Row[] = [];
  function belongs(entry: TraceEntry, depth: number): boolean {
    if (path.has(entry.key)) return true;
    if (view === "changes") return changesFiles(entry) || (entry.type === "prompt" && depth === 0);
    if (entry.type === "reasoning") return reasoning;
    return view === "all" || (entry.type !== "step" && entry.type !== "notice");
  }
  function visit(parent: string, depth: number): void {
    for (const entry of tree.children.get(parent) ?? []) {
      const showsDiff = view === "changes" && entry.type === "step";
      const open = toggled.get(entry.key) ?? (showsDiff || path.has(entry.key));
      const shown = belongs(entry, depth);
      if (shown) rows.push({ entry, depth: view === "changes" ? 0 : depth, open });
      if (view === "changes" || (shown && open)) visit(entry.key, depth + 1);
    }
  }
  visit("", 0);
  return rows;
}

/** The most rows that are in the page at once. A diff is taller than a line. */
export const windowSize = (view: View) => (view === "changes" ? 40 : 200);

/** The rows to draw. `anchor` is the key to have in their middle, or null for the end. */
export function windowOf(rows: readonly Row[], anchor: string | null, size: number): [number, number] {
  const last = Math.max(0, rows.length - size);
  const at = anchor === null ? -1 : rows.findIndex((row) => row.entry.key === anchor);
  const from = at < 0 ? last : Math.min(last, Math.max(0, at - size / 2));
  return [from, Math.min(rows.length, from + size)];
}
