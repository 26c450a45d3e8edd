import { expect, test } from "vitest";
import { formatDuration } from "./duration";

test.each([
  [-4000, "0s"],
  [59_999, "59s"],
  [60_000, "1m"],
  [3_600_000, "1h"],
  [3_900_000, "1h 5m"],
  [200_000_000, "2d"],
])("%i ms reads as %s", (ms, text) => expect(formatDuration(ms)).toBe(text));
