import { expect, test } from "vitest";
import { session } from "../../../api/samples";
import { heatOf, isLive, nextCooling } from "./heat";

test("a session is hot for 20 s, warm to 90 s, and then dark", () => {
  const ages = [-5000, 19_999, 20_000, 89_999, 90_000];
  expect(ages.map((now) => heatOf(session("s"), now))).toEqual(["hot", "hot", "warm", "warm", "dark"]);
});

test("with subagents out it stays warm to 900 s", () => {
  const waiting = session("s", { waiting: 1 });
  expect([899_999, 900_000].map((now) => heatOf(waiting, now))).toEqual(["warm", "dark"]);
});

test("ended, stale and system sessions are never live", () => {
  for (const fields of [{ state: "ended" }, { state: "stale" }, { kind: "startup" }] as const) {
    expect(isLive(session("s", fields), 0)).toBe(false);
  }
});

test("a blocked session stays live for as long as it waits, and needs no timer", () => {
  const blocked = session("s", { state: "blocked", stale: true });
  expect(isLive(blocked, 3_600_000)).toBe(true);
  expect(nextCooling([blocked], 3_600_000)).toBeNull();
});

test("the next cooling is the nearest threshold of any session", () => {
  const sessions = [session("a"), session("b", { lastSeen: 75_000 })];
  expect([80_000, 90_000, 95_000].map((now) => nextCooling(sessions, now))).toEqual([
    90_000, 95_000, 165_000,
  ]);
});
