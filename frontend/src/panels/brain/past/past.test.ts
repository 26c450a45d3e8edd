import { expect, test } from "vitest";
import type { Replay, Track } from "../../../api/replay";
import { momentOf, sessionAt } from "./moments";
import { advance, leap, openingOf, snap, stepOf, stretchesOf } from "./stretches";
import { formatSpan, fromFields, parseSpan, toField, zoomed } from "./window";
import { lengthOf } from "./wording";

const S = 1000;
const track = (fields: Partial<Track>): Track => ({
  sessionId: "s",
  source: "codex",
  host: "laptop",
  project: "kiln",
  nodeId: "kiln",
  startedAt: 0,
  heard: [],
  changes: [],
  subagents: [],
  ...fields,
});
const change = (seconds: number, state: Track["changes"][number]["state"]) => ({
  at: seconds * S,
  state,
  says: state,
});
const replay = (fields: Partial<Replay>): Replay => ({
  sessions: [],
  touches: [],
  activity: [0],
  wholeFrom: null,
  ...fields,
});
const statesOf = (of: Track, ...seconds: number[]) => seconds.map((each) => sessionAt(of, each * S)?.state);
const window = { from: 0, to: 1000 * S };
const stretches = [
  { from: 100 * S, to: 120 * S },
  { from: 500 * S, to: 540 * S },
];

test("a session has the state that it had, and is absent before it began and once it ended", () => {
  const story = track({
    heard: [
      [10 * S, 30 * S],
      [900 * S, 920 * S],
    ],
    changes: [change(10, "running"), change(30, "blocked"), change(900, "failed"), change(920, "ended")],
  });
  expect(statesOf(story, 9, 10, 30, 899, 900, 920)).toEqual([
    undefined,
    "running",
    "blocked",
    "blocked",
    "failed",
    undefined,
  ]);
  expect([20, 500].map((at) => sessionAt(story, at * S)?.lastSeen)).toEqual([20 * S, 30 * S]);
});

test("silence makes it stale, later while a subagent works, and much later while it is blocked", () => {
  const errand = { id: "a", parentId: null, type: "qa", nodeId: "qa", description: null, startedAt: 0 };
  const delegating = track({ changes: [change(0, "idle")], subagents: [{ ...errand, endedAt: 1000 * S }] });
  expect(statesOf(track({ changes: [change(0, "running")] }), 90, 91)).toEqual(["running", "stale"]);
  expect(statesOf(delegating, 900, 901, 1000)).toEqual(["running", "stale", "idle"]);
  expect(sessionAt(delegating, 0)?.subagents).toMatchObject([{ nodeId: "qa", status: "working" }]);
  expect(statesOf(track({ changes: [change(0, "blocked")] }), 43_200, 43_201)).toEqual(["blocked", "stale"]);
});

test("a moment holds the uses of notes just before it, and none after", () => {
  const touches = [0, 50, 100, 101].map((at) => ({
    at: at * S,
    nodeId: "n",
    sessionId: null,
    host: "h",
    how: "read" as const,
  }));
  expect(momentOf(replay({ touches }), 100 * S).touches).toEqual(touches.slice(1, 3));
});

test("stretches join what is close, and stay inside the window", () => {
  const sessions = [
    track({
      heard: [
        [-50 * S, 10 * S],
        [998 * S, 1000 * S],
      ],
    }),
    track({
      heard: [
        [-90 * S, -80 * S],
        [60 * S, 70 * S],
      ],
    }),
  ];
  expect(stretchesOf(replay({ sessions }), window)).toEqual([
    { from: 0, to: 75 * S },
    { from: 998 * S, to: 1000 * S },
  ]);
});

test("stepping visits every stretch in either direction, passes over the quiet, and ends", () => {
  const walk = (at: number, ms: number): number[] => {
    const next = advance(stretches, window, at, ms);
    return next === at ? [] : [next / S, ...walk(next, ms)];
  };
  expect(walk(0, 25 * S)).toEqual([100, 120, 500, 525, 540, 1000]);
  expect(walk(1000 * S, -25 * S)).toEqual([515, 500, 100, 0]);
  expect([leap(stretches, window, 100 * S, 1), leap(stretches, window, 500 * S, -1)]).toEqual([
    500 * S,
    100 * S,
  ]);
  expect(stepOf([])).toBe(5 * S);
});

test("a pointer near a stretch lands in it, and elsewhere stays where it is", () => {
  expect([95, 110, 125, 300].map((at) => snap(stretches, at * S, 6 * S) / S)).toEqual([106, 110, 114, 300]);
  expect(openingOf([1, 0, 9, 0], stretches, window)).toBe(520 * S);
  expect(openingOf([0], [], window)).toBe(window.to);
});

test("an address names a window only if it is one", () => {
  expect(parseSpan(formatSpan(window))).toEqual(window);
  const bad = [undefined, "", "5-5", "9-1", "-1-4", "a-b", "1-999999999999999"];
  expect(bad.map(parseSpan)).toEqual(bad.map(() => null));
});

test("zooming keeps the moment in a window that ends by now and lasts a minute at least", () => {
  expect(zoomed(window, 400 * S, 0.25, 1000 * S)).toEqual({ from: 275 * S, to: 525 * S });
  expect(zoomed(window, 990 * S, 0.01, 1000 * S)).toEqual({ from: 940 * S, to: 1000 * S });
  expect(zoomed(window, 0, 4, 2000 * S)).toEqual({ from: 0, to: 2000 * S });
});

test("typed ends are local times, stop at the present, and are refused with a reason", () => {
  const [from, now] = [new Date(2026, 5, 1, 9, 30).getTime(), new Date(2026, 5, 2).getTime()];
  expect(fromFields(toField(from), "2030-01-01T00:00", now)).toEqual({ from, to: now });
  expect(fromFields("", toField(now), now)).toMatch(/both ends/);
  expect(fromFields(toField(now), toField(from), now)).toMatch(/earlier/);
  expect(fromFields("2029-01-01T00:00", "2030-01-01T00:00", now)).toMatch(/past/);
  expect([60, 3600, 86_400, 604_800].map((to) => lengthOf({ from: 0, to: to * S }))).toEqual([
    "1 minute",
    "60 minutes",
    "24 hours",
    "7 days",
  ]);
});
