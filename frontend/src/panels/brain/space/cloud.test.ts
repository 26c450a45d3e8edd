import { expect, test } from "vitest";
import { unitHash } from "../model/hash";
import { regionsOf } from "../model/regions";
import { link, note, type Sample, sampleVault } from "../model/sampleScenes";
import { buildScene } from "../model/scene";
import { HOME, nearness, projector, upright, type Vector } from "../view/attitude";
import { ORIGIN, placesOf, planCloud, swarmOf } from "./cloud";
import { relax } from "./relax";
import { type Party, seatRegions } from "./seating";

const regions = ({ nodes, edges }: Sample) => regionsOf(buildScene(nodes, edges), [], null);
const gap = (a = ORIGIN, b = ORIGIN) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

test("regions lie inside the sphere, apart from each other, and from home none covers another's middle", () => {
  for (let seed = 0; seed < 25; seed++) {
    const parties = Array.from(
      { length: 1 + seed },
      (_, i): Party => [`r${i}`, Math.ceil(2000 * unitHash(`${i}`, seed) ** 6)],
    );
    const { seats, radius, unit } = seatRegions(
      parties.toSorted((a, b) => b[1] - a[1]),
      null,
    );
    const seen = (at: Vector) => projector(HOME, unit)(upright(at));
    for (const a of seats.values()) {
      expect(gap(a.centre) + a.radius).toBeLessThanOrEqual(radius + 1e-6);
      for (const b of [...seats.values()].filter((other) => other !== a)) {
        const [near, far] = [seen(a.centre), seen(b.centre)];
        expect(gap(a.centre, b.centre)).toBeGreaterThan(0.9 * (a.radius + b.radius));
        expect(Math.hypot(near.x - far.x, near.y - far.y)).toBeGreaterThan(a.radius * nearness(near.depth));
      }
    }
  }
});

test("a few projects keep room for their live marks in a large vault", () => {
  const { seats, radius } = planCloud(regions(sampleVault(4000)), null).seating;
  expect((seats.get("project")?.radius ?? 0) / radius).toBeGreaterThan(0.15);
});

test("an edit moves nobody, even when it brings a new region", () => {
  const { nodes, edges } = sampleVault(300);
  const before = planCloud(regions({ nodes, edges }), null);
  const group = nodes.find(({ id }) => id === "n7")?.group;
  const edited = {
    nodes: [
      ...nodes.filter(({ id }) => id !== "n1"),
      note("new", { group }),
      note("first", { group: "novel" }),
    ],
    edges: [...edges, link("new", "n7")],
  };
  const after = planCloud(regions(edited), before);
  expect([before.rough, after.rough]).toEqual([true, false]);
  const [was, now] = [placesOf(before), placesOf(after)];
  expect(
    [...now]
      .filter(([id, at]) => !was.has(id) || gap(at, was.get(id)) > 0)
      .map(([id]) => id)
      .sort(),
  ).toEqual(["first", "new"]);
  expect(gap(after.berths.get("new")?.at, after.berths.get("n7")?.at)).toBeLessThan(0.4);
});

test("relaxing draws linked bodies together, stays in the ball, and ignores the order of the graph", () => {
  const { nodes, edges } = sampleVault(240, { groups: 1 });
  const swarm = (sample: Sample) => {
    const [largest] = regions(sample);
    if (!largest) throw new Error("no region");
    return swarmOf(largest, planCloud(regions(sample), null)).swarm;
  };
  const given = swarm({ nodes, edges });
  const places = relax(given);
  const span = (at: Vector[]) =>
    given.links.reduce((sum, end, i) => sum + (i % 2 ? gap(at[end], at[given.links[i - 1] ?? 0]) : 0), 0);
  expect(span(places)).toBeLessThan(span(given.starts) / 2);
  expect(Math.max(...places.map((at) => gap(at)))).toBeLessThan(1);
  expect(relax(swarm({ nodes: nodes.toReversed(), edges: edges.toReversed() }))).toEqual(places);
});
