import type { Replay } from "../../../api/replay";
import { WARM_MS } from "../traffic/heat";
import { countUpTo } from "./moments";
import { type Span, timeAt, within } from "./window";

/** A stretch runs on a little, so that a lone event lasts long enough to be seen. */
const LINGER_MS = 5000;
const LEAST_STEP_MS = 5000;
const STEPS = 200;

/** When anything was going on, in order. Most of a window is quiet, and playing and stepping pass over that. */
export function stretchesOf({ sessions, touches }: Replay, window: Span): Span[] {
  const all = [...sessions.flatMap(({ heard }) => heard), ...touches.map(({ at }) => [at, at])];
  const found: Span[] = [];
  for (const [start = 0, end = 0] of all.sort(([a = 0], [b = 0]) => a - b)) {
    if (end < window.from || start > window.to) continue;
    const [last, to] = [found.at(-1), within(window, end + LINGER_MS)];
    if (last && start - last.to < WARM_MS) last.to = Math.max(last.to, to);
    else found.push({ from: within(window, start), to });
  }
  return found;
}

const begun = (stretches: readonly Span[], at: number) => countUpTo(stretches, at, ({ from }) => from);

/** `ms` later or earlier, but from the edge of a stretch to the next one. Past them all, the window's end. */
export function advance(stretches: readonly Span[], window: Span, at: number, ms: number): number {
  const count = begun(stretches, ms < 0 ? at - 1 : at);
  const here = stretches[count - 1];
  if (ms < 0) {
    if (!here) return window.from;
    return within(here, Math.min(at, here.to) + ms);
  }
  if (here && at < here.to) return within(here, at + ms);
  return stretches[count]?.from ?? window.to;
}

/** The start of the next stretch, or of the one before. */
export function leap(stretches: readonly Span[], window: Span, at: number, direction: 1 | -1): number {
  if (direction > 0) return stretches[begun(stretches, at)]?.from ?? window.to;
  return stretches[begun(stretches, at - 1) - 1]?.from ?? window.from;
}

/** How far an arrow key moves. */
export function stepOf(stretches: readonly Span[]): number {
  const busy = stretches.reduce((sum, { from, to }) => sum + to - from, 0);
  return Math.max(LEAST_STEP_MS, Math.round(busy / STEPS / 1000) * 1000);
}

/** A stretch may be thinner than a pixel, so a pointer within `reach` of one is taken to mean it. */
export function snap(stretches: readonly Span[], at: number, reach: number): number {
  const count = begun(stretches, at);
  const away = (stretch: Span) => Math.abs(within(stretch, at) - at);
  const [near] = stretches.slice(Math.max(0, count - 1), count + 1).sort((a, b) => away(a) - away(b));
  if (!near || away(near) === 0 || away(near) > reach) return at;
  // Its edges show little, since that is where its sessions begin and end.
  const margin = Math.min(reach, (near.to - near.from) / 2);
  return Math.round(at < near.from ? near.from + margin : near.to - margin);
}

/** Where a window opens: in its busiest part. */
export function openingOf(activity: readonly number[], stretches: readonly Span[], window: Span): number {
  const busiest = timeAt(window, (activity.indexOf(Math.max(...activity)) + 0.5) / activity.length);
  return stretches.length > 0 ? snap(stretches, busiest, Number.POSITIVE_INFINITY) : window.to;
}
