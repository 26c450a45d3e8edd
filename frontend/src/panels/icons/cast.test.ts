import { expect, test } from "vitest";
import type { GraphNode, Subagent } from "../../api/types";
import { castOf } from "./cast";

test("nodes, types that ran and keys with a face are each listed once", () => {
  const nodes = [
    { id: "global.qa", type: "agent", title: "QA" },
    { id: "shop", type: "project", title: "Shop" },
  ] as GraphNode[];
  const subagents = [{ type: "qa" }, { type: "code review" }] as Subagent[];
  const cast = castOf(nodes, [{ subagents }], ["global.code-review", "old.tester"]);
  expect(cast.map(({ name, node }) => (node ? `${name} (node)` : name))).toEqual([
    "code review",
    "Explore",
    "general-purpose",
    "old.tester",
    "Plan",
    "QA (node)",
  ]);
});
