import { expect, test } from "vitest";
import { cacheHit, ceiling, costOf, dayLabel, heatScale, weekdayOf } from "./figures";

test("a cost that is not known never reads as nothing", () => {
  expect(costOf({ costUsd: null, costComplete: false })).toBe("unknown");
  expect(costOf({ costUsd: 1.5, costComplete: false })).toBe("at least $1.50");
  expect(costOf({ costUsd: 0.001, costComplete: true })).toBe("<$0.01");
});

test("cache hits are a share of what was sent", () => {
  const spend = (input: number, cacheRead: number) => ({
    usage: { input, cacheRead, cacheWrite: 0, output: 900 },
    costUsd: 0,
    costComplete: true,
  });
  expect([cacheHit(spend(25, 75)), cacheHit(spend(0, 0))]).toEqual([0.75, null]);
});

test("an axis ends on a round number at or above its data", () => {
  expect([0, 0.07, 1, 11, 95, 4001].map(ceiling)).toEqual([1, 0.08, 1, 20, 100, 5000]);
});

test("one huge day does not flatten the heat of the rest", () => {
  const values = [0, 1, 2, 3, 10_000];
  expect(values.map(heatScale(values))).toEqual([0, 1, 2, 3, 4]);
});

test("a date keeps its day and weekday", () => {
  expect([dayLabel("2026-03-01"), weekdayOf("2026-03-01")]).toEqual(["Mar 1", 6]);
});
