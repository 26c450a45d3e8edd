import { expect, test } from "vitest";
import { pieces } from "./pieces";

const shown = (text: string, ...ranges: number[][]) =>
  pieces(text, ranges)
    .map((piece) => (piece.marked ? `[${piece.text}]` : piece.text))
    .join("");

test("ranges count UTF-16 code units", () => {
  expect(shown("🌙 moon rise", [3, 7])).toBe("🌙 [moon] rise");
});

test("ranges that overlap, overrun or come out of order neither lose nor repeat text", () => {
  expect(shown("abcdef", [4, 99], [0, 2], [1, 3], [-4, -1])).toBe("[ab][c]d[ef]");
});
