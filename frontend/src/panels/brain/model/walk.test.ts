import { expect, test } from "vitest";
import { unitHash } from "./hash";
import { link, note } from "./sampleScenes";
import { type Body, buildScene } from "./scene";
import { neighbourhood, shortestPath, type Walk } from "./walk";

function graph(pairs: string[][], ...alone: string[]) {
  const ids = new Set([...pairs.flat(), ...alone]);
  const scene = buildScene(
    [...ids].map((id) => note(id)),
    pairs.map(([a = "", b = ""]) => link(a, b)),
  );
  const without = (...hidden: string[]) => new Set(scene.bodies.filter(({ id }) => !hidden.includes(id)));
  return { scene, without, at: (id: string) => scene.byId.get(id) as Body };
}

const pairs = (text: string) => text.split(" ").map((pair) => [...pair]);
const hops = (walk: Walk) => Object.fromEntries([...walk.hops].map(([{ id }, count]) => [id, count]));
const steps = (walk: Walk) => walk.trail.map(({ id }) => id).join("");

test("a neighbourhood follows links either way, as far as asked, and not through what is hidden", () => {
  const { at, without } = graph(pairs("ab cb cd de ac"));
  expect(hops(neighbourhood(at("a"), 2, without()))).toEqual({ a: 0, b: 1, c: 1, d: 2 });
  expect(hops(neighbourhood(at("a"), 5, without("c")))).toEqual({ a: 0, b: 1 });
});

test("of equally short paths, the one that avoids the hub is taken", () => {
  const { at, without } = graph(pairs("aH Hz Hp Hq ak kz"));
  expect(steps(shortestPath(at("a"), at("z"), without()))).toBe("akz");
  expect(steps(shortestPath(at("a"), at("z"), without("k")))).toBe("aHz");
});

test("with no path both ends are kept, and a path to itself has no hops", () => {
  const { at, without } = graph(pairs("ab"), "z");
  const none = shortestPath(at("a"), at("z"), without());
  expect([steps(none), hops(none)]).toEqual(["", { a: 0, z: null }]);
  expect(steps(shortestPath(at("a"), at("a"), without()))).toBe("a");
});

test("on scattered graphs a path is made of links, and is as long as the neighbourhood says", () => {
  for (let seed = 0; seed < 20; seed++) {
    const end = (name: string) => `n${Math.floor(unitHash(name, seed) * 30)}`;
    const { scene, at, without } = graph(
      Array.from({ length: 34 }, (_, i) => [end(`a${i}`), end(`b${i}`)]),
      "n0",
    );
    const distances = neighbourhood(at("n0"), 99, without()).hops;
    for (const goal of scene.bodies) {
      const { trail } = shortestPath(at("n0"), goal, without());
      expect(trail.length - 1).toBe(distances.get(goal) ?? -1);
      expect(trail.slice(1).every((body, i) => trail[i]?.neighbours.includes(body))).toBe(true);
    }
  }
});
