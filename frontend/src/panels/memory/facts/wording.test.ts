import { expect, test } from "vitest";
import type { Fact } from "../../../api/memory";
import { dayOf, differingWords, endOfDay, projectName, reach, standing } from "./wording";

const fact = (fields: Partial<Fact>) =>
  ({
    state: "current",
    authority: "agent",
    project: null,
    promoted: false,
    successorId: null,
    ...fields,
  }) as Fact;

test("a project is called by its last part, unless another ends the same", () => {
  const keys = ["github.com/ada/kiln", "dir:~/kiln", "dir:~/loom"];
  expect(keys.map((key) => projectName(key, keys))).toEqual(["github.com/ada/kiln", "~/kiln", "loom"]);
});

test("an agent's fact reaches past its project only once promoted, and pulled text never", () => {
  const cases: Partial<Fact>[] = [
    {},
    { project: "kiln" },
    { project: "kiln", promoted: true },
    { authority: "human" },
    { authority: "pulled", promoted: true },
  ];
  expect(cases.map(fact).map(reach)).toEqual(["nowhere", "project", "everywhere", "everywhere", "nowhere"]);
});

test("what stands in a fact's place is found through corrections, and a circle of them ends", () => {
  const replaced = (id: string, successorId: string) => fact({ id, state: "replaced", successorId });
  expect(standing("a", [replaced("a", "b"), replaced("b", "c"), fact({ id: "c" })])?.id).toBe("c");
  expect(standing("a", [replaced("a", "b"), replaced("b", "a")])).toBeUndefined();
});

test("a day survives being stored as its last second", () => {
  for (const day of ["2027-03-28", "2027-10-31", "2028-02-29"]) expect(dayOf(endOfDay(day) ?? 0)).toBe(day);
});

test("only the words that differ are marked, and none when the texts have little in common", () => {
  const marked = (a: string, b: string) =>
    a.split(" ").filter((_, at) => differingWords(a.split(" "), b.split(" "))[at]);
  expect(marked("Staging is on port 5433.", "staging is now on port 6000")).toEqual(["5433."]);
  expect(marked("Never push on a Friday", "Tabs are two spaces wide")).toEqual([]);
});
