import { expect, test } from "vitest";
import { Fades } from "./Fades";

const wanted = (...keys: string[]) => keys.map((key) => ({ key, mark: key, goal: 1 }));

test("a mark lingers while it goes out, and then nothing is left to draw", () => {
  const fades = new Fades<string>();
  fades.aim(wanted("a"), 5);
  expect(fades.advance(Number.POSITIVE_INFINITY)).toBe(false);
  fades.aim([], 5);
  expect([fades.advance(100), fades.all.size]).toEqual([true, 1]);
  expect([fades.advance(1000), fades.all.size]).toEqual([false, 0]);
});

test("marks that come and go with no frame between them do not pile up", () => {
  const fades = new Fades<string>();
  for (let i = 0; i < 100; i++) fades.aim(wanted(`a${i}`, `b${i}`), 3);
  expect([...fades.all.keys()]).toEqual(["b98", "a99", "b99"]);
});
