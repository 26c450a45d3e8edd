import { type Box, clamp, contains, type Point } from "./geometry";

const WIDTH = 250;
const HEIGHT = 104;
const GAP = 16;
/** A live body's card lists up to this many who work there, and counts the rest. */
export const CARD_ROWS = 3;
const ROW_HEIGHT = 40;

/** The tooltip's box beside a body: inside `screen`, on the side that hides the fewest of its neighbours. */
export function placeCard(at: Point, neighbours: readonly Point[], screen: Box, workers = 0): Box {
  const height = HEIGHT + Math.min(workers, CARD_ROWS + 1) * ROW_HEIGHT;
  const gap = workers > 0 ? GAP + 6 : GAP;
  const corners = [at.x + gap, at.x - gap - WIDTH].flatMap((x) =>
    [at.y + gap, at.y - gap - height].map((y) => {
      const left = clamp(x, screen.left + 8, screen.right - WIDTH - 8);
      const top = clamp(y, screen.top + 8, screen.bottom - height - 8);
      const box = { left, top, right: left + WIDTH, bottom: top + height };
      const hidden = neighbours.filter((point) => contains(box, point.x, point.y)).length;
      return {
        box,
        cost: (contains(box, at.x, at.y) ? 1e6 : 0) + hidden + (left !== x || top !== y ? 0.5 : 0),
      };
    }),
  );
  return corners.reduce((best, corner) => (corner.cost < best.cost ? corner : best)).box;
}
