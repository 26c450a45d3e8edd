import { expect, test } from "vitest";
import { filterBodies } from "./filter";
import { note } from "./sampleScenes";
import { buildScene } from "./scene";

const { bodies } = buildScene(
  [
    note("a", { title: "Crème Brûlée", tags: ["food/sweet"] }),
    note("b", { title: "Straße", description: "Where to buy crème", tags: ["foodie"] }),
    note("c", { title: "知识花园 (C++)", tags: ["café"] }),
    note("d", { title: "Łódź ＡＰＩ" }),
  ],
  [],
);
const find = (query: string) => filterBodies(bodies, query)?.map(({ id }) => id);

test.each([
  ["CREME brulee", ["a"]],
  ["strasse", ["b"]],
  ["lodz api", ["d"]],
  ["花园", ["c"]],
  ["(c++)", ["c"]],
  ["cafe", ["c"]],
  [".*", []],
])("%s matches whatever the case, accents or punctuation", (query, ids) => {
  expect(find(query)).toEqual(ids);
});

test("a match in the title comes before one in the description", () => {
  expect(find("creme")).toEqual(["a", "b"]);
});

test("#tag takes nested tags but not longer names, until no tag has that name", () => {
  expect(find("#food")).toEqual(["a"]);
  expect(find("#foo")?.sort()).toEqual(["a", "b"]);
  expect(find("#foo buy")).toEqual(["b"]);
});

test("a blank query is no filter", () => {
  expect(filterBodies(bodies, "  ")).toBeNull();
});
