import { type Item, type Lane, MAIN_ROW, PROMPT_ROW } from "./lanes";
import { countWhile, type Scale } from "./scale";

export const SPEEDS = [1, 4, 16, 64, 256];
/** However long a gap was, a replay crosses it in this time at most. */
const FOLD_CROSSING_MS = 500;

/** The slowest that replays the whole in a minute or so. */
export const speedFor = (scale: Scale) => SPEEDS.find((speed) => scale.length / speed <= 75_000) ?? 256;

/** The playhead's time after `elapsedMs` of watching. */
export function advance(scale: Scale, time: number, elapsedMs: number, speed: number): number {
  let [at, left] = [Math.max(time, scale.start), elapsedMs];
  for (const { start, end, folded } of scale.pieces) {
    if (end <= at) continue;
    const rate = folded ? Math.max(speed, (end - start) / FOLD_CROSSING_MS) : speed;
    if (at + left * rate < end) return at + left * rate;
    left -= (end - at) / rate;
    at = end;
  }
  return scale.end;
}

export interface Doing {
  lane: Lane;
  /** The calls under way. */
  calls: Item[];
  /** The last to have finished. */
  previous: Item | null;
}

/** Who was doing what. The main agent is always present. */
export function momentAt(lanes: readonly Lane[], time: number): { prompt: Item | null; agents: Doing[] } {
  const begun = ({ items }: Lane) =>
    items.slice(
      0,
      countWhile(items, (item) => item.start <= time),
    );
  const present = (lane: Lane, row: number) =>
    row === MAIN_ROW || (lane.span !== null && lane.start <= time && (time < lane.end || lane.open));
  const agents = lanes.filter(present).map((lane) => {
    const doing: Doing = { lane, calls: [], previous: null };
    for (const item of begun(lane)) {
      if (time < item.end || item.kind === "running") doing.calls.push(item);
      else if (item.end >= (doing.previous?.end ?? 0)) doing.previous = item;
    }
    return doing;
  });
  const prompts = lanes[PROMPT_ROW];
  return { prompt: (prompts && begun(prompts).at(-1)) ?? null, agents };
}
