import type { Flow, Span, Tick } from "../../../api/types";
import { groupBy } from "../../../groupBy";
import { placeOf, type Scale } from "./scale";

export type Kind = "prompt" | "ok" | "running" | "unknown" | "error" | "denied" | "interrupted";

/** A stretch of time, and of places. */
export interface Extent {
  start: number;
  end: number;
  from: number;
  to: number;
}

/** A prompt or a tool call. Calls that overlap share their lane's height as `track` of `tracks`. */
export interface Item extends Extent {
  kind: Kind;
  name: string;
  detail: string;
  track: number;
  tracks: number;
}

export interface Lane extends Extent {
  /** Lasts from one fetch to the next, as a row does not. */
  id: string;
  name: string;
  span: Span | null;
  /** The row of the lane that spawned it. */
  parent: number | null;
  depth: number;
  /** Whether it is still at work. */
  open: boolean;
  items: Item[];
}

export const PROMPT_ROW = 0;
export const MAIN_ROW = 1;
const MOST_TRACKS = 3;

/** A failure comes as two ticks. Only a failed spawn has the second alone. */
function callsOf(ticks: readonly Tick[]): Tick[] {
  const key = (tick: Tick) => JSON.stringify([tick.agentId, tick.tool, tick.detail, tick.end]);
  const failed = new Set(ticks.filter((tick) => tick.outcome === "error" && !tick.isError).map(key));
  return ticks.filter((tick) => !tick.isError || !failed.has(key(tick)));
}

function kindOf({ outcome }: Tick, open: boolean): Kind {
  if (outcome === null) return open ? "running" : "unknown";
  return outcome === "rejected" ? "denied" : outcome;
}

function stack(items: Item[]): Item[] {
  let cluster: Item[] = [];
  let busyUntil: number[] = [];
  const close = () => {
    for (const item of cluster) item.tracks = busyUntil.length;
    [cluster, busyUntil] = [[], []];
  };
  for (const item of items) {
    if (busyUntil.every((end) => end <= item.start)) close();
    const free = busyUntil.findIndex((end) => end <= item.start);
    item.track = free >= 0 ? free : Math.min(busyUntil.length, MOST_TRACKS - 1);
    busyUntil[item.track] = Math.max(busyUntil[item.track] ?? 0, item.end);
    cluster.push(item);
  }
  close();
  return items;
}

/** The prompts, the main agent, then each subagent below its parent. `live` is whether the session is at work. */
export function lanesOf(
  flow: Pick<Flow, "spans" | "ticks" | "prompts">,
  scale: Scale,
  live: boolean,
): Lane[] {
  const extent = (start: number, end: number) => ({
    start,
    end,
    from: placeOf(scale, start),
    to: placeOf(scale, end),
  });
  const item = (kind: Kind, name: string, detail: string, start: number, end: number): Item => ({
    ...extent(start, end),
    kind,
    name,
    detail,
    track: 0,
    tracks: 1,
  });
  const spans = new Map(flow.spans.map((span) => [span.id, span]));
  const calls = groupBy(callsOf(flow.ticks), (tick) => spans.get(tick.agentId ?? ""));
  const itemsOf = (span: Span | undefined, open: boolean, end: number) =>
    stack(
      (calls.get(span) ?? []).map((tick) => {
        const kind = kindOf(tick, open);
        // The end of a call with no result is only when it was given up on.
        const until = kind === "unknown" ? tick.ts : Math.max(tick.ts, tick.end ?? end);
        return item(kind, tick.tool, tick.detail, tick.ts, until);
      }),
    );

  const whole = { ...extent(scale.start, scale.end), span: null, parent: null, depth: 0 };
  const prompts = flow.prompts
    .map(({ ts, text }) => item("prompt", "Prompt", text, ts, ts))
    .sort((a, b) => a.start - b.start);
  const lanes: Lane[] = [
    { ...whole, id: "prompts", name: "Prompts", open: false, items: prompts },
    { ...whole, id: "main", name: "Main agent", open: live, items: itemsOf(undefined, live, scale.end) },
  ];

  const children = groupBy(flow.spans, (span) => spans.get(span.parentId ?? ""));
  const placed = new Set<Span>();
  function add(span: Span, parent: number, depth: number): void {
    if (placed.has(span)) return;
    placed.add(span);
    const [open, end, row] = [live && span.end === null, span.end ?? scale.end, lanes.length];
    const items = itemsOf(span, open, end);
    lanes.push({
      ...extent(span.start, end),
      id: `:${span.id}`,
      name: span.type,
      span,
      parent,
      depth,
      open,
      items,
    });
    for (const child of children.get(span) ?? []) add(child, row, depth + 1);
  }
  // The second list catches any span that is its own ancestor.
  for (const span of [...(children.get(undefined) ?? []), ...flow.spans]) add(span, MAIN_ROW, 1);
  return lanes;
}
