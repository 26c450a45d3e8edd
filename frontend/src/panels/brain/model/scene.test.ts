import { expect, test } from "vitest";
import { link, note } from "./sampleScenes";
import { buildScene } from "./scene";

test("an index note at the top of the vault is the core, however few links it has", () => {
  const nodes = [note("hub"), note("a"), note("Readme"), note("deep", { path: "deep/README.md" })];
  const edges = [link("hub", "a"), link("hub", "deep")];
  expect(buildScene(nodes, edges).core?.id).toBe("Readme");
  expect(buildScene([...nodes, note("MEMORY")], edges).core?.id).toBe("MEMORY");
});

test("with no index note the best-linked real note is the core, and a close rival does not unseat it", () => {
  const nodes = [note("a"), note("b"), note("c"), note("ghost", { type: "unresolved", path: null })];
  const edges = [link("a", "b"), link("b", "c"), link("a", "ghost"), link("b", "ghost"), link("c", "ghost")];
  expect(buildScene(nodes, edges).core?.id).toBe("b");
  expect(buildScene(nodes, edges, "a").core?.id).toBe("a");
});

test("an edge to a node that is not there is left out", () => {
  expect(buildScene([note("a")], [link("a", "gone"), link("a", "a")]).links).toEqual([]);
});
