import { expect, test } from "vitest";
import { inkCutoff } from "./ink";

test("every line is drawn while the budget allows", () => {
  expect(inkCutoff([100, 900], 5000)).toBe(Number.POSITIVE_INFINITY);
});

test("past the budget, short lines are kept and long ones sampled to fit", () => {
  const lengths = [...Array<number>(100).fill(10), ...Array<number>(1000).fill(1000)];
  const cutoff = inkCutoff(lengths, 100_000);
  const ink = lengths.reduce((total, length) => total + Math.min(length, cutoff), 0);
  expect(cutoff).toBeGreaterThan(10);
  expect(ink).toBeGreaterThan(80_000);
  expect(ink).toBeLessThan(100_000);
});
