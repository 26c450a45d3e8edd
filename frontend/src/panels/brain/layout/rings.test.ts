import { expect, test } from "vitest";
import { link, note, type Sample, sampleVault } from "../model/sampleScenes";
import { buildScene } from "../model/scene";
import { type Point, TAU } from "../view/geometry";
import { layOutRings, type Rings, SPACING } from "./rings";
import { spreadAngles } from "./spread";

const lay = ({ nodes, edges }: Sample, former?: Rings) => layOutRings(buildScene(nodes, edges), former);
const at = (rings: Rings, id: string) => rings.places.get(id) as Point;
const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const angleBetween = (a: Point, b: Point) =>
  Math.abs(Math.atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y));

test("angles are spread across twelve o'clock too, and those with room stay put", () => {
  const [first = 0, middle, last = 0] = spreadAngles([0.01, 3, TAU - 0.01], 0.5);
  expect(first + TAU - last).toBeCloseTo(0.5);
  expect(middle).toBeCloseTo(3);
});

test.each([
  [1, 1],
  [40, 4],
  [900, 1],
  [900, 40],
])("%i notes in %i groups each lie on their own orbit, clear of each other", (notes, groups) => {
  const vault = sampleVault(notes, { groups });
  const rings = lay(vault);
  expect(at(rings, "README")).toEqual({ x: 0, y: 0 });
  for (const node of vault.nodes.slice(1)) {
    const orbit = rings.orbits.find(({ group }) => group === node.group);
    const radius = apart(at(rings, node.id), { x: 0, y: 0 });
    expect(radius).toBeGreaterThan((orbit?.inner ?? Number.NaN) - 0.01);
    expect(radius).toBeLessThan(Math.min(rings.rim, (orbit?.outer ?? Number.NaN) + 0.01));
  }
  const points = [...rings.places.values()];
  const nearest = Math.min(...points.map((a, i) => Math.min(...points.slice(i + 1).map((b) => apart(a, b)))));
  expect(nearest).toBeGreaterThan(SPACING * 0.8);
});

test("a crowded ring widens into a belt, outside the projects", () => {
  const [projects, crowd] = lay(sampleVault(2000, { groups: 1 })).orbits;
  expect(projects).toMatchObject({ group: "project", lanes: 1 });
  expect(crowd?.lanes).toBeGreaterThan(5);
});

test.each(["project", "root"])("notes lie toward the %s hub that they link to", (hubType) => {
  const rings = lay(sampleVault(120, { hubType }));
  for (let i = 0; i < 120; i++) {
    expect(angleBetween(at(rings, `n${i}`), at(rings, `hub${i % 6}`))).toBeLessThan(TAU / 8);
  }
});

test("the order in which nodes and edges arrive makes no difference", () => {
  const { nodes, edges } = sampleVault(200);
  const forward = lay({ nodes, edges });
  const backward = lay({ nodes: nodes.toReversed(), edges: edges.toReversed() });
  for (const { id } of nodes) expect(apart(at(forward, id), at(backward, id))).toBeLessThan(1e-6);
});

test.each(["group0", "project"])(
  "a new note in %s leaves most where they are, and throws none far",
  (group) => {
    const { nodes, edges } = sampleVault(1500);
    const before = lay({ nodes, edges });
    const added = note("new", { group, type: group });
    const after = lay({ nodes: [...nodes, added], edges: [...edges, link("new", "hub2")] }, before);
    const moves = nodes.map(({ id }) => apart(at(before, id), at(after, id)));
    expect(moves.filter((move) => move > 1).length).toBeLessThan(nodes.length / 10);
    expect(Math.max(...moves)).toBeLessThan(3 * SPACING);
  },
);

test("a note that changes project moves over to it", () => {
  const { nodes, edges } = sampleVault(60);
  const vault = (hub: string) => ({
    nodes: [...nodes, note("x", { group: "group0" })],
    edges: [...edges, link("x", hub)],
  });
  const after = lay(vault("hub3"), lay(vault("hub0")));
  expect(angleBetween(at(after, "x"), at(after, "hub3"))).toBeLessThan(TAU / 8);
});

test("a vault of one note, or of notes with no links, still has a dial", () => {
  expect(lay({ nodes: [note("only")], edges: [] }).rim).toBeGreaterThan(0);
  const loose = lay({ nodes: ["a", "b", "c"].map((id) => note(id)), edges: [] });
  expect(apart(at(loose, "b"), at(loose, "c"))).toBeGreaterThan(SPACING);
});
