import { expect, test } from "vitest";
import { pick, stepToward } from "./picking";

const camera = { x: 100, y: 100, zoom: 1 };
const large = { x: 0, y: 0, size: 12 };
const small = { x: 20, y: 0, size: 2 };

test("a point on a large body picks it, though a small one's centre is nearer", () => {
  expect(pick([small, large], camera, { x: 111, y: 100 }, 7)).toBe(large);
});

test("a near miss counts only within reach", () => {
  expect(pick([large, small], camera, { x: 135, y: 100 }, 7)).toBeNull();
  expect(pick([large, small], camera, { x: 135, y: 100 }, 20)).toBe(small);
});

test("an arrow key prefers what is straight ahead, and stops at the edge", () => {
  const aside = { x: 8, y: 12 };
  expect(stepToward([large, aside, small], large, { x: 1, y: 0 })).toBe(small);
  expect(stepToward([large, aside, small], large, { x: -1, y: 0 })).toBeNull();
});
