import { type Extent, type Item, type Lane, PROMPT_ROW } from "./lanes";
import { ROW } from "./marks";
import { clamp } from "./scale";
import type { Ruler } from "./view";

/** An item by its index, or with -1 the lane as a whole. */
export interface Spot {
  lane: string;
  index: number;
}

export interface Found {
  row: number;
  lane: Lane;
  item: Item | null;
}

export function find(lanes: readonly Lane[], spot: Spot | null): Found | null {
  const row = lanes.findIndex((each) => each.id === spot?.lane);
  const lane = lanes[row];
  return spot && lane ? { row, lane, item: lane.items[spot.index] ?? null } : null;
}

const distance = ({ from, to }: Extent, place: number) => Math.max(from - place, place - to, 0);

/** Among equals the later wins, so that a short call can be reached beside a long one. */
function nearest(items: readonly Item[], place: number, reach: number): number {
  let [best, least] = [-1, reach];
  items.forEach((item, index) => {
    if (distance(item, place) <= least) [best, least] = [index, distance(item, place)];
  });
  return best;
}

/** What lies within `reach` pixels of a point of the plot. */
export function spotAt(
  lanes: readonly Lane[],
  ruler: Ruler,
  x: number,
  y: number,
  reach: number,
): Spot | null {
  const row = Math.floor(y / ROW);
  const lane = lanes[row];
  if (!lane) return null;
  const place = ruler.place(x);
  const within = ruler.place(x + reach) - place;
  const down = clamp((y / ROW - row - 0.3) / 0.4, 0, 0.99);
  const under = lane.items.findLastIndex(
    (item) => item.tracks > 1 && distance(item, place) === 0 && item.track === Math.floor(down * item.tracks),
  );
  let index = under >= 0 ? under : nearest(lane.items, place, within);
  // A prompt's words run on to the right of its sign.
  if (index < 0 && row === PROMPT_ROW) index = lane.items.findLastIndex((item) => item.from <= place);
  return index >= 0 || (lane.span && distance(lane, place) <= within) ? { lane: lane.id, index } : null;
}

/** Along a lane, or to what is nearest in time in another. From nowhere, it begins near `place`. */
export function step(
  lanes: readonly Lane[],
  spot: Spot | null,
  move: { rows?: number; items?: number },
  place: number,
): Spot | null {
  const here = find(lanes, spot);
  const row = here
    ? clamp(here.row + (move.rows ?? 0), 0, lanes.length - 1)
    : lanes.findIndex((each) => each.items[0]);
  const lane = lanes[row] ?? lanes.at(-1);
  if (!lane) return null;
  if (spot && lane === here?.lane) {
    const first = lane.span ? -1 : 0;
    return { lane: lane.id, index: clamp(spot.index + (move.items ?? 0), first, lane.items.length - 1) };
  }
  return {
    lane: lane.id,
    index: nearest(lane.items, here ? (here.item ?? here.lane).from : place, Infinity),
  };
}
