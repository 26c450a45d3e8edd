import type { Replay, Track } from "../../../api/replay";
import type { Session, SessionState } from "../../../api/types";
import type { Touch } from "../../../api/use";
import { DELEGATED_MS, WARM_MS } from "../traffic/heat";

/** A session that waited this long was taken to have lost its terminal. */
const UNATTENDED_MS = 12 * 3_600_000;

/** How many of a list in order of time are at or before a moment. */
export function countUpTo<Item>(items: readonly Item[], at: number, timeOf: (item: Item) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (timeOf(items[middle] as Item) <= at) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** As the board showed it then, by the server's own rules. Null if it had not begun, or had ended. */
export function sessionAt(track: Track, at: number): Session | null {
  const { heard, changes, subagents, ...names } = track;
  const change = changes[countUpTo(changes, at, (each) => each.at) - 1];
  const burst = heard[countUpTo(heard, at, ([start = 0]) => start) - 1];
  if ((!change && !burst) || change?.state === "ended") return null;
  const lastSeen = Math.max(change?.at ?? 0, Math.min(at, burst?.[1] ?? 0));
  const working = subagents.filter(({ startedAt, endedAt }) => startedAt <= at && at < endedAt);
  const stale = at - lastSeen > (working.length > 0 ? DELEGATED_MS : WARM_MS);

  let state: SessionState = change?.state ?? "running";
  if (at - lastSeen > UNATTENDED_MS) state = "stale";
  else if (state !== "blocked" && (state === "running" || working.length > 0))
    state = stale ? "stale" : "running";
  return {
    ...names,
    state,
    stale,
    lastSeen,
    activity: change?.says ?? null,
    waiting: working.length,
    subagents: working.map((each) => ({
      ...each,
      status: "working",
      endedAt: null,
      background: false,
      toolCount: 0,
    })),
    status: "active",
    kind: "work",
    // The graph draws none of these, so the past does not keep them.
    cwd: null,
    prompt: null,
    model: null,
    toolCount: 0,
    promptCount: 0,
    errorCount: 0,
    sawStart: true,
    subagentStops: 0,
  };
}

export function momentOf(replay: Replay, at: number): { sessions: Session[]; touches: Touch[]; at: number } {
  const upTo = (time: number) => countUpTo(replay.touches, time, (touch) => touch.at);
  return {
    sessions: replay.sessions.flatMap((track) => sessionAt(track, at) ?? []),
    touches: replay.touches.slice(upTo(at - WARM_MS), upTo(at)),
    at,
  };
}
