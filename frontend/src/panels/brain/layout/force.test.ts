import { expect, test } from "vitest";
import { link, note, type Sample, sampleVault } from "../model/sampleScenes";
import { buildScene } from "../model/scene";
import type { Point } from "../view/geometry";
import { simulate } from "./force";
import { type ForceMemory, planForce } from "./forceJob";
import { layOutRings } from "./rings";

const NOTHING: ForceMemory = { places: new Map(), alone: new Set() };

function plan({ nodes, edges }: Sample, memory = NOTHING) {
  const scene = buildScene(nodes, edges);
  return planForce(scene, layOutRings(scene).places, memory);
}

function run(sample: Sample, memory = NOTHING): Map<string, Point> {
  const job = plan(sample, memory);
  if (job) Array.from(simulate(job));
  return new Map(job?.nodes.map(({ id, x, y }) => [id, { x, y }]));
}

const apart = (places: Map<string, Point>, a: string, b: string) =>
  Math.hypot(
    (places.get(a)?.x ?? Number.NaN) - (places.get(b)?.x ?? 0),
    (places.get(a)?.y ?? 0) - (places.get(b)?.y ?? 0),
  );

const vault = sampleVault(60);
const places = run(vault);

test("the same vault always gets the same layout, in whatever order it arrives", () => {
  expect(run({ nodes: vault.nodes.toReversed(), edges: vault.edges.toReversed() })).toEqual(places);
});

test("notes end nearer their own hub than another", () => {
  for (let i = 0; i < 60; i++) {
    expect(apart(places, `n${i}`, `hub${i % 6}`)).toBeLessThan(apart(places, `n${i}`, `hub${(i + 3) % 6}`));
  }
});

test("a new note settles beside its link, and nothing else moves", () => {
  const grown = { nodes: [...vault.nodes, note("new")], edges: [...vault.edges, link("new", "hub1")] };
  const after = run(grown, { places, alone: new Set() });
  expect(apart(after, "new", "hub1")).toBeLessThan(120);
  after.delete("new");
  expect(after).toEqual(places);
});

test("a lone note that gains a link comes in to it", () => {
  const linked = { nodes: vault.nodes, edges: [...vault.edges, link("README", "n7")] };
  expect(apart(run(linked, { places, alone: new Set(["README"]) }), "README", "n7")).toBeLessThan(120);
});

test("an edit that adds no note needs no simulation", () => {
  expect(plan({ nodes: vault.nodes, edges: vault.edges.slice(1) }, { places, alone: new Set() })).toBeNull();
});
