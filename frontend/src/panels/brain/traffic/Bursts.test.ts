import { expect, test } from "vitest";
import { session, subagent } from "../../../api/samples";
import { BURST_MS, Bursts } from "./Bursts";

const seen = (lastSeen: number, calls = 0) => [
  session("s", {
    nodeId: "kiln",
    lastSeen,
    subagents: [subagent("1", { nodeId: "qa", status: "working", toolCount: calls })],
  }),
];

test("the first board, and one that has not changed, make no ripple", () => {
  const bursts = new Bursts();
  expect([bursts.next(seen(0), 0), bursts.next(seen(0), 5000)]).toEqual([[], []]);
});

test("events close together are one burst", () => {
  const bursts = new Bursts();
  bursts.next(seen(0), 0);
  const times = [100, 200, 99 + BURST_MS, 100 + BURST_MS];
  expect(times.map((now) => bursts.next(seen(now), now))).toEqual([["kiln"], [], [], ["kiln"]]);
});

test("a subagent's call ripples its own node too", () => {
  const bursts = new Bursts();
  bursts.next(seen(0), 0);
  expect(bursts.next(seen(1, 1), 1)).toEqual(["kiln", "qa"]);
});

test("a backlog that arrives late makes no ripple", () => {
  const bursts = new Bursts();
  bursts.next([], 0);
  expect(bursts.next(seen(1000), 60_000)).toEqual([]);
});
