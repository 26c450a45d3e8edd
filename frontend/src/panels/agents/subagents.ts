import type { Subagent } from "../../api/types";
import { groupBy } from "../../groupBy";

export interface SubagentRow {
  subagent: Subagent;
  depth: number;
}

/**
 * The tree, flattened: each subagent follows its parent, and branches still at work come first. One whose
 * parent is unknown, or is its own descendant, stands at the top.
 */
export function subagentRows(subagents: readonly Subagent[]): SubagentRow[] {
  const byId = new Map(subagents.map((each) => [each.id, each]));
  const atWork = new Set<Subagent>();
  for (const working of subagents.filter((each) => each.status === "working")) {
    for (let at: Subagent | undefined = working; at && !atWork.has(at); at = byId.get(at.parentId ?? "")) {
      atWork.add(at);
    }
  }
  const ordered = subagents.toSorted(
    (a, b) => Number(atWork.has(b)) - Number(atWork.has(a)) || a.startedAt - b.startedAt,
  );
  const children = groupBy(ordered, (each) => byId.get(each.parentId ?? ""));

  const rows = new Map<Subagent, SubagentRow>();
  function add(subagent: Subagent, depth: number): void {
    if (rows.has(subagent)) return;
    rows.set(subagent, { subagent, depth });
    for (const child of children.get(subagent) ?? []) add(child, depth + 1);
  }
  for (const subagent of [...(children.get(undefined) ?? []), ...ordered]) add(subagent, 0);
  return [...rows.values()];
}
