import { expect, test } from "vitest";
import { groupColors } from "./palette";

const folders = (length: number) => Array.from({ length }, (_, i) => `folder ${i * 12}`);

test("no two groups share a colour while one is free", () => {
  const groups = ["project", "idea", "root", ...folders(10)];
  expect(new Set(groups.map(groupColors(groups, "dark"))).size).toBe(groups.length);
});

test("a usual type has the same colour in every vault", () => {
  expect(groupColors(["lesson", ...folders(30)], "light")("lesson")).toBe(groupColors([], "light")("lesson"));
});

test("any number of groups, of any name, get a colour", () => {
  const groups = [...folders(100), "constructor", "__proto__", ""];
  for (const color of groups.map(groupColors(groups, "dark"))) expect(color).toMatch(/^#[0-9a-f]{6}$/);
});
