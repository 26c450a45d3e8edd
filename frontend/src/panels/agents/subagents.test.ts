import { expect, test } from "vitest";
import { subagent } from "../../api/samples";
import type { Subagent } from "../../api/types";
import { subagentRows } from "./subagents";

const outline = (...all: Subagent[]) =>
  subagentRows(all).map((row) => "-".repeat(row.depth) + row.subagent.id);

test("children follow their parent, and the branch at work comes first", () => {
  expect(
    outline(
      subagent("leaf", { parentId: "late", status: "working", startedAt: 3 }),
      subagent("early", { startedAt: 1 }),
      subagent("late", { startedAt: 2 }),
    ),
  ).toEqual(["late", "-leaf", "early"]);
});

test("an unknown parent or a cycle loses no subagent", () => {
  expect(
    outline(
      subagent("orphan", { parentId: "gone" }),
      subagent("a", { parentId: "b", status: "working" }),
      subagent("b", { parentId: "a" }),
    ),
  ).toEqual(["orphan", "a", "-b"]);
});
