import { expect, test } from "vitest";
import { costWords, tokenWords } from "./wording";

test("a cost that is unknown or tiny never reads as nothing", () => {
  expect([null, 0, 0.00002, 0.01234, 2.5].map(costWords)).toEqual([
    "cost unknown",
    "no charge",
    "under $0.0001",
    "$0.0123",
    "$2.50",
  ]);
});

test("the tokens that went in include those of the cache", () => {
  expect(tokenWords({ input: 10, cacheRead: 2000, cacheWrite: 90, output: 5 })).toBe(
    "2,100 tokens in (2,000 cached), 5 out",
  );
  expect(tokenWords(null)).toBe("tokens unknown");
});
