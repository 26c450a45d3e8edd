import { describe, expect, test } from "vitest";
import type { Span, Tick } from "../../../api/types";
import { positionParams, readPosition } from "./address";
import { axisOf } from "./axis";
import { lanesOf, MAIN_ROW } from "./lanes";
import { jointsOf, marksOf, middleOf } from "./marks";
import { find, spotAt, step } from "./picking";
import { advance, momentAt } from "./replay";
import { placeOf, scaleOf, timeAt } from "./scale";
import { follows, pan, reveal, rulerOf, viewOf, zoom } from "./view";

const HOUR = 3_600_000;
const minute = scaleOf([{ start: 0, end: 60_000 }]);
const gapped = scaleOf([
  { start: 0, end: 60_000 },
  { start: HOUR, end: HOUR + 40_000 },
]);
const ruler = rulerOf(viewOf(minute, null), 632);

const span = (id: string, start: number, end: number | null, parentId: string | null = null) =>
  ({ id, type: id, start, end, parentId, lane: 1 }) as Span;
const tick = (ts: number, end: number | null, more: Partial<Tick> = {}): Tick => ({
  ts,
  end,
  tool: "Bash",
  detail: "make",
  agentId: null,
  outcome: end === null ? null : "ok",
  ...more,
});
const lanes = (ticks: Tick[], spans: Span[] = [], live = false) =>
  lanesOf({ ticks, spans, prompts: [{ ts: 0, text: "Go" }] }, minute, live);
const mainItems = (ticks: Tick[], live = false) => lanes(ticks, [], live)[MAIN_ROW]?.items ?? [];

describe("the scale", () => {
  test("folds a gap, and turns places back into times", () => {
    expect(gapped.length).toBe(106_000);
    for (const time of [0, 30_000, HOUR / 2, HOUR, HOUR + 40_000]) {
      expect(timeAt(gapped, placeOf(gapped, time))).toBeCloseTo(time);
    }
  });

  test("leaves most of its length to activity, however many gaps there are", () => {
    const many = scaleOf(Array.from({ length: 300 }, (_, i) => ({ start: i * HOUR, end: i * HOUR + 1000 })));
    expect(many.length).toBeLessThan(300_000 * 1.3);
  });

  test("runs on to the present, folding a long silence", () => {
    expect(scaleOf([{ start: 0, end: 1000 }], 5000).length).toBe(5000);
    expect(scaleOf([{ start: 0, end: 1000 }], HOUR).pieces.map((each) => each.folded)).toEqual([
      false,
      true,
      false,
    ]);
  });

  test("gives a single instant a place", () => {
    const instant = scaleOf([{ start: 7, end: 7 }]);
    expect(rulerOf(viewOf(instant, null), 500).x(placeOf(instant, 7))).toBe(16);
  });
});

describe("the view", () => {
  const grown = scaleOf([{ start: 0, end: 90_000 }]);

  test("zooms about a point, within limits", () => {
    expect(viewOf(minute, zoom(minute, null, 2, 0.5))).toEqual({ from: 15_000, to: 45_000 });
    expect(viewOf(minute, zoom(minute, null, 1e9, 0)).to).toBeCloseTo(50);
    expect(zoom(minute, zoom(minute, null, 2, 0.2), 0.1, 0.9)).toBeNull();
  });

  test("follows a growing run until it is moved off the end", () => {
    const atEnd = zoom(minute, null, 6, 1);
    expect(viewOf(grown, atEnd)).toEqual({ from: 80_000, to: 90_000 });
    const away = pan(minute, atEnd, -2);
    expect(viewOf(grown, away)).toEqual({ from: 30_000, to: 40_000 });
    expect([away, pan(grown, away, 99)].map(follows)).toEqual([false, true]);
  });

  test("moves only to reveal what is off screen", () => {
    const framing = { start: 0, end: 8000 };
    expect(reveal(minute, framing, 5000)).toBe(framing);
    expect(viewOf(minute, reveal(minute, framing, 32_000)).from).toBe(30_000);
  });

  test("survives the address, which may hold anything", () => {
    const position = { playhead: 1500, framing: { start: 1000, end: 4000 } };
    expect(readPosition(positionParams(position, 1000), 1000)).toEqual(position);
    expect(readPosition({ t: "soon", from: "9", to: "2", last: "-1" }, 0)).toEqual({
      playhead: null,
      framing: null,
    });
  });
});

describe("lanes", () => {
  test("nest by span id, and lose no orphan or cycle", () => {
    const spans = [span("a", 1, 9), span("b", 2, 9, "gone"), span("c", 3, 4, "a"), span("d", 5, 6, "d")];
    const rows = lanes([], spans).map((lane) => `${lane.name} ${lane.depth} ${lane.parent}`);
    expect(rows.slice(2)).toEqual(["a 1 1", "c 2 2", "b 1 1", "d 1 1"]);
  });

  test("show a failure once, a failed spawn included", () => {
    const error = { outcome: "error", isError: true } as const;
    const items = mainItems([
      tick(1, 5, { outcome: "error" }),
      tick(5, 5, error),
      tick(8, 8, { ...error, tool: "Agent" }),
    ]);
    expect(items.map((item) => `${item.name} ${item.kind} ${item.start}`)).toEqual([
      "Bash error 1",
      "Agent error 8",
    ]);
  });

  test("call an open call running only while the session is live", () => {
    expect(mainItems([tick(1, null)], true)).toMatchObject([{ kind: "running", end: 60_000 }]);
    expect(mainItems([tick(1, null)])).toMatchObject([{ kind: "unknown", end: 1 }]);
  });

  test("stack calls that overlap", () => {
    const items = mainItems([tick(0, 10), tick(2, 4), tick(5, 8), tick(10, 12)]);
    expect(items.map((item) => `${item.track}/${item.tracks}`)).toEqual(["0/2", "1/2", "1/2", "0/1"]);
  });
});

describe("marks", () => {
  test("are no more than the pixels, and hide no lone error", () => {
    const ticks = Array.from({ length: 5000 }, (_, i) =>
      tick(i * 12, i * 12 + 5, i === 777 ? { outcome: "error" } : {}),
    );
    const { bars, signs } = marksOf(mainItems(ticks), 1, ruler);
    expect(bars.get("ok")?.split("M").length).toBeLessThan(ruler.width);
    expect([...signs.keys()]).toEqual(["error"]);
  });

  test("join a subagent to its parent, at its return only once it has one", () => {
    const { spawns, returns } = jointsOf(
      lanes([], [span("a", 1000, 9000), span("b", 2000, null, "a")]),
      ruler,
    );
    expect(spawns.match(/M[^a]+/g)).toEqual(["M26 85V53", "M36 119V87"]);
    expect(returns.match(/M[^a]+/g)).toEqual(["M106 85V53"]);
  });
});

test("the axis has round local times, none inside a gap", () => {
  const { graduations, folds } = axisOf(gapped, rulerOf(viewOf(gapped, null), 500), 0);
  expect(graduations.map((each) => each.time)).toEqual([0, 30_000, 60_000, HOUR, HOUR + 30_000]);
  expect(folds).toMatchObject([{ skippedMs: HOUR - 60_000, labelled: true }]);
  expect(graduations.filter((each) => each.labelled).map((each) => each.time)).toEqual([
    30_000,
    HOUR + 30_000,
  ]);

  const long = scaleOf([{ start: 0, end: 4 * HOUR }]);
  expect(axisOf(long, rulerOf(viewOf(long, null), 500), 5.5 * HOUR).graduations[0]?.time).toBe(HOUR / 2);
});

test("a narrow axis still tells the time on both sides of a gap", () => {
  const short = scaleOf([
    { start: 1000, end: 9000 },
    { start: HOUR + 1000, end: HOUR + 9000 },
  ]);
  const { graduations } = axisOf(short, rulerOf(viewOf(short, null), 180), 0);
  expect(graduations.map((each) => each.time)).toEqual([1000, HOUR + 9000]);
});

describe("picking and replay", () => {
  const all = lanes(
    [tick(1000, 2000), tick(20_000, 25_000, { agentId: "a", tool: "Grep" }), tick(40_000, 41_000)],
    [span("a", 10_000, 30_000)],
  );

  test("a point finds a call, else its subagent, else nothing", () => {
    const at = (time: number) => spotAt(all, ruler, ruler.x(time), middleOf(2), 6);
    expect([at(25_300), at(12_000), at(50_000)]).toEqual([
      { lane: ":a", index: 0 },
      { lane: ":a", index: -1 },
      null,
    ]);
  });

  test("keys step along a lane and across lanes, and stop at the edges", () => {
    const first = { lane: "main", index: 0 };
    expect(step(all, first, { items: -1 }, 0)).toEqual(first);
    expect(step(all, first, { items: Infinity }, 0)).toEqual({ lane: "main", index: 1 });
    expect(find(all, step(all, first, { rows: 5 }, 0))?.item?.name).toBe("Grep");
  });

  test("a moment lists who was present, and their calls", () => {
    const doing = (time: number) =>
      momentAt(all, time).agents.map((each) => [each.lane.id, each.calls[0]?.name]);
    expect(doing(22_000)).toEqual([
      ["main", undefined],
      [":a", "Grep"],
    ]);
    expect(doing(40_500)).toEqual([["main", "Bash"]]);
  });

  test("a replay hurries through a gap and stops at the end", () => {
    expect(advance(gapped, 0, 1000, 4)).toBe(4000);
    expect(advance(gapped, 59_000, 2000, 1)).toBe(HOUR + 500);
    expect(advance(gapped, HOUR, 1e6, 1)).toBe(gapped.end);
  });
});
