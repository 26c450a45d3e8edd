import { type Box, clamp, contains, type Point } from "./geometry";

const WIDTH = 250;
const HEIGHT = 104;
const GAP = 16;

/** The tooltip's box beside a body: inside `screen`, on the side that hides the fewest of its neighbours. */
export function placeCard(at: Point, neighbours: readonly Point[], screen: Box): Box {
  const corners = [at.x + GAP, at.x - GAP - WIDTH].flatMap((x) =>
    [at.y + GAP, at.y - GAP - HEIGHT].map((y) => {
      const left = clamp(x, screen.left + 8, screen.right - WIDTH - 8);
      const top = clamp(y, screen.top + 8, screen.bottom - HEIGHT - 8);
      const box = { left, top, right: left + WIDTH, bottom: top + HEIGHT };
      const hidden = neighbours.filter((point) => contains(box, point.x, point.y)).length;
      return {
        box,
        cost: (contains(box, at.x, at.y) ? 1e6 : 0) + hidden + (left !== x || top !== y ? 0.5 : 0),
      };
    }),
  );
  return corners.reduce((best, corner) => (corner.cost < best.cost ? corner : best)).box;
}
