import { expect, test } from "vitest";
import { applyVaultChange, reuseGraph } from "./graphDelta";
import { edge, graph, node } from "./samples";
import type { GraphDelta, VaultChange } from "./types";

function change(base: number, revision: number, delta: Partial<GraphDelta> = {}): VaultChange {
  const nothing = { nodes: [], removedNodes: [], edges: [], removedEdges: [], warnings: null };
  return { files: [], revision, delta: { base, ...nothing, ...delta } };
}

const before = graph(5, [node("a"), node("b"), node("c")], [edge("a", "b"), edge("b", "c")]);

test("a delta adds, changes and removes, and what it leaves alone keeps its identity", () => {
  const after = applyVaultChange(
    before,
    change(5, 6, {
      nodes: [node("b", { title: "Bee" }), node("d")],
      removedNodes: ["a"],
      edges: [edge("b", "d")],
      removedEdges: [["a", "b"]],
    }),
  );
  expect(after).toEqual(
    graph(6, [node("b", { title: "Bee" }), node("c"), node("d")], [edge("b", "c"), edge("b", "d")]),
  );
  expect(after?.nodes[1]).toBe(before.nodes[2]);
  expect(after?.edges[0]).toBe(before.edges[1]);
});

test("a delta that restates the graph leaves its lists untouched", () => {
  const after = applyVaultChange(before, change(5, 6, { nodes: [node("a")], edges: [edge("a", "b")] }));
  expect(after?.nodes).toBe(before.nodes);
  expect(after?.edges).toBe(before.edges);
});

test("a node that is removed and added in one delta stays", () => {
  const after = applyVaultChange(
    before,
    change(5, 6, { removedNodes: ["a"], nodes: [node("a", { path: null })] }),
  );
  expect(after?.nodes.filter(({ id }) => id === "a")).toEqual([node("a", { path: null })]);
});

test("a change that the graph already holds is ignored", () => {
  expect(applyVaultChange(before, change(4, 5, { removedNodes: ["a"] }))).toBe(before);
  expect(applyVaultChange(before, { files: [], revision: 5, delta: null })).toBe(before);
});

test("a delta from an earlier base applies", () => {
  expect(applyVaultChange(before, change(3, 7))?.revision).toBe(7);
});

test("a gap or a missing delta calls for a fetch", () => {
  expect(applyVaultChange(before, change(6, 7))).toBeNull();
  expect(applyVaultChange(before, { files: [], revision: 6, delta: null })).toBeNull();
});

test("warnings are replaced only when the delta has them", () => {
  const warned = { ...before, warnings: ["old"] };
  expect(applyVaultChange(warned, change(5, 6))?.warnings).toEqual(["old"]);
  expect(applyVaultChange(warned, change(5, 6, { warnings: [] }))?.warnings).toEqual([]);
});

test("a fetched graph shares what has not changed", () => {
  const after = reuseGraph(
    before,
    graph(9, [node("b"), node("c", { tags: ["new"] })], structuredClone(before.edges)),
  );
  expect(after.nodes[0]).toBe(before.nodes[1]);
  expect(after.nodes[1]?.tags).toEqual(["new"]);
  expect(after.edges).toBe(before.edges);
});
