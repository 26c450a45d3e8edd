import { expect, test } from "vitest";
import { byType } from "../model/bands";
import { note, sampleVault } from "../model/sampleScenes";
import { type Body, buildScene } from "../model/scene";
import { byTitle, groupRows, paginate, parseSort, sortBodies } from "./rows";

const ids = (bodies: readonly Body[]) => bodies.map(({ id }) => id);

test("titles sort as people expect, and empty cells come last either way", () => {
  const titled = byTitle(
    buildScene(
      ["n10", "Zoo", "n2", "école"].map((id) => note(id)),
      [],
    ).bodies,
  );
  expect(ids(titled)).toEqual(["école", "n2", "n10", "Zoo"]);
  const dates = new Map(Object.entries({ Zoo: "2020-01-01", n2: "2024-01-01" }));
  expect(ids(sortBodies(titled, parseSort("date", false), { dates }))).toEqual(["Zoo", "n2", "école", "n10"]);
  expect(ids(sortBodies(titled, parseSort("-date", false), { dates }))).toEqual([
    "n2",
    "Zoo",
    "école",
    "n10",
  ]);
});

test("a sort that makes no sense gives way to the usual one", () => {
  expect(parseSort("-hops", false)).toEqual({ column: "title", descending: false });
  expect(parseSort("nonsense", true)).toEqual({ column: "hops", descending: false });
});

test("pages hold every row once, and a folded group keeps its heading and its count", () => {
  const { nodes, edges } = sampleVault(10_000);
  const scene = buildScene(nodes, edges);
  const pages = paginate(groupRows(scene.bodies, byType(scene), new Set(["project"])));
  const rows = pages.flat().flatMap((run) => run.rows);
  expect([rows.length, new Set(rows).size, pages.length]).toEqual([10_001, 10_001, 101]);
  expect(pages.flat().filter(({ band }) => band.key === "project")).toMatchObject([{ total: 6, rows: [] }]);
});
