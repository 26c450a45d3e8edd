import { expect, test } from "vitest";
import type { TraceEntry } from "../../api/types";
import { type Choices, rowsOf, treeOf, windowOf } from "./rows";
import { costText } from "./wording";

const entry = (key: string, type: TraceEntry["type"], more: Partial<TraceEntry> = {}): TraceEntry => ({
  key,
  type,
  at: 0,
  title: key,
  ...more,
});

const tree = treeOf([
  entry("ask", "prompt"),
  entry("think", "reasoning"),
  entry("spawn", "step"),
  entry("test", "step", { outcome: "error" }),
  entry("edit", "step", { parent: "spawn", added: 3, removed: 1 }),
  entry("squeeze", "compaction"),
  entry("answer", "reply"),
]);

function shown(choices: Partial<Choices>): string {
  const rows = rowsOf(tree, { view: "all", reasoning: false, target: null, toggled: new Map(), ...choices });
  return rows.map((row) => ">".repeat(row.depth) + row.entry.key).join(" ");
}

test("subagents and reasoning show on request", () => {
  expect(shown({})).toBe("ask spawn test squeeze answer");
  expect(shown({ reasoning: true, toggled: new Map([["spawn", true]]) })).toBe(
    "ask think spawn >edit test squeeze answer",
  );
});

test("chat has no steps, and changes has the edits of every agent", () => {
  expect(shown({ view: "chat" })).toBe("ask squeeze answer");
  expect(shown({ view: "changes" })).toBe("ask edit");
});

test("a linked entry shows in any view, with the steps above it", () => {
  expect(shown({ view: "chat", target: "edit" })).toBe("ask spawn >edit squeeze answer");
  expect(shown({ target: "think" })).toContain("think");
});

test("a turn counts the work of its subagents", () => {
  expect(tree.turns).toMatchObject([
    { number: 1, steps: 3, failed: 1, added: 3, removed: 1 },
    { number: null },
  ]);
});

test("the window is full, and holds its anchor", () => {
  const rows = Array.from({ length: 50 }, (_, at) => ({
    entry: entry(`${at}`, "step"),
    depth: 0,
    open: false,
  }));
  const windows = [null, "0", "25", "49", "gone"].map((anchor) => windowOf(rows, anchor, 10).join("-"));
  expect(windows).toEqual(["40-50", "0-10", "20-30", "40-50", "40-50"]);
});

test("a missing price is never shown as nothing spent", () => {
  expect([costText(null, true), costText(0, false), costText(1.5, false), costText(0.0123, true)]).toEqual([
    "unknown",
    "unknown",
    "at least $1.50",
    "$0.0123",
  ]);
});
