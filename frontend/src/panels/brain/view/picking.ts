import { bodyScale, type Camera } from "./camera";
import type { Point } from "./geometry";

interface Disc extends Point {
  size: number;
}

/** The body whose rim is nearest a screen point, within `reach` pixels. A scan of 10,000 needs no index. */
export function pick<T extends Disc>(
  bodies: Iterable<T>,
  camera: Camera,
  at: Point,
  reach: number,
): T | null {
  const scale = bodyScale(camera.zoom);
  let best: T | null = null;
  let nearest = reach;
  for (const body of bodies) {
    const dx = body.x * camera.zoom + camera.x - at.x;
    const dy = body.y * camera.zoom + camera.y - at.y;
    const gap = Math.sqrt(dx * dx + dy * dy) - body.size * scale;
    if (gap < nearest) {
      nearest = gap;
      best = body;
    }
  }
  return best;
}

/** Where an arrow key leads: the closest body ahead, with sideways distance counting extra. */
export function stepToward<T extends Point>(bodies: Iterable<T>, from: Point, direction: Point): T | null {
  let best: T | null = null;
  let lowest = Number.POSITIVE_INFINITY;
  for (const body of bodies) {
    const dx = body.x - from.x;
    const dy = body.y - from.y;
    const ahead = dx * direction.x + dy * direction.y;
    const cost = ahead + 2.5 * Math.abs(dx * direction.y - dy * direction.x);
    if (ahead > 1e-6 && cost < lowest) {
      lowest = cost;
      best = body;
    }
  }
  return best;
}
