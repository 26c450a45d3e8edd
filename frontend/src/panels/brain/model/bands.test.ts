import { expect, test } from "vitest";
import type { GraphNode } from "../../../api/types";
import { type Band, byAge, byCommunity, byFolder, byUse } from "./bands";
import { colourBands } from "./colouring";
import { regionsOf } from "./regions";
import { note } from "./sampleScenes";
import { buildScene } from "./scene";

const ghost = note("ghost", { type: "unresolved", path: null });
const sceneOf = (...nodes: (string | GraphNode)[]) =>
  buildScene(
    nodes.map((each) => (typeof each === "string" ? note(each) : each)),
    [],
  );
const named = (bands: readonly Band[]) =>
  bands.map(
    ({ name, members }) =>
      `${name}: ${members
        .map(({ id }) => id)
        .sort()
        .join(" ")}`,
  );

test("a folder that holds most of the notes gives way to its subfolders", () => {
  const scene = sceneOf("top", "d/own", "d/a/1", "d/a/deep/2", "d/b/3", ghost);
  expect(named(byFolder(scene))).toEqual([
    "d/a: d/a/1 d/a/deep/2",
    "Top level: top",
    "d: d/own",
    "d/b: d/b/3",
    "Not a file: ghost",
  ]);
  expect(named(byFolder(sceneOf("d/1", "d/2")))).toEqual(["d: d/1 d/2"]);
});

test("ages run from newest to oldest, and allow for time zones", () => {
  const dates = new Map(
    Object.entries({ a: "2025-06-11", b: "2025-06-03", c: "2025-06-02", d: "2019-01-01", e: "2026-01-01" }),
  );
  const bands = byAge(sceneOf("a", "b", "c", "d", "e", ghost), dates, Date.parse("2025-06-10T20:00Z"));
  expect(named(bands)).toEqual([
    "Still to come: e",
    "Past week: a b",
    "Past month: c",
    "Over 3 years: d",
    "No date: ghost",
  ]);
});

test("use tells an unused note from what is no note, and size repeats the colour", () => {
  const use = new Map(Object.entries({ a: { count: 20 }, b: { count: 1 } }));
  const { tints } = colourBands("use", byUse(sceneOf("a", "b", "c", ghost), use), "dark");
  expect(named(tints)).toEqual([
    "20 sessions or more: a",
    "1 session: b",
    "Never used: c",
    "Not a note: ghost",
  ]);
  expect(tints.map(({ size }) => size)).toEqual(
    [...new Set(tints.map(({ size }) => size))].sort((a, b) => b - a),
  );
});

test("no two named communities share a colour, however many there are", () => {
  const ids = Array.from({ length: 30 }, (_, i) => `n${i}`);
  const scene = sceneOf(...ids, "alone");
  const bands = byCommunity(
    scene,
    ids.map((id) => ({ id, name: id, nodes: [id, "deleted"] })),
  );
  const { tints, of } = colourBands("community", bands, "light");
  expect(tints.slice(-2).map(({ name }) => name)).toEqual(["19 others", "No community"]);
  expect(new Set(tints.map(({ color }) => color)).size).toBe(13);
  expect(of.size).toBe(31);
});

test("regions are the sections of a MEMORY.md, then the groups of what is left, without the core", () => {
  const scene = sceneOf("MEMORY", "a", "b", "c", note("d", { type: "project" }));
  const sections = [
    { name: "Style", path: "shop/memory/MEMORY.md", nodes: ["a", "b"] },
    { name: "Style", path: "MEMORY.md", nodes: ["c"] },
  ];
  expect(named(regionsOf(scene, sections, null))).toEqual(["Style · shop: a b", "Projects: d", "Style: c"]);
});
