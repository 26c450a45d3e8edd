import { nearness, type Vector } from "../view/attitude";
import { atBearing, type Point, TAU } from "../view/geometry";

/** A region's ball, as seen from home. */
export interface Seat {
  centre: Vector;
  radius: number;
  /** Where its centre is in the picture. */
  seen: Point;
  plannedFor: number;
}

export interface Seating {
  seats: ReadonlyMap<string, Seat>;
  /** The world distance that is a depth of 1. */
  unit: number;
  /** Of the sphere that holds every seat. */
  radius: number;
}

/** A region's key, and how many are in it. */
export type Party = readonly [key: string, count: number];

interface Disc {
  seen: Point;
  radius: number;
}

const CORE: Disc = { seen: { x: 0, y: 0 }, radius: 46 };
const GOLDEN_ANGLE = TAU * 0.381966;
const BEARINGS = 48;
/** A region with more than this share of the bodies lies around the core, not beside it. */
const DOMINANT = 0.6;
const MOSTLY_NEW = 0.3;

const radiusFor = (count: number) => 20 + 25 * count ** 0.42;

/**
 * Gives each region a ball of its own inside one sphere. Seen from home none hides another, and they lie in
 * turn before and behind the core. `former` is kept for as long as it serves. Give the largest first.
 */
export function seatRegions(parties: readonly Party[], former: Seating | null): Seating {
  const total = parties.reduce((sum, [, count]) => sum + count, 0);
  const kept = former && serves(former, parties, total) ? former : null;
  const present = new Set(parties.map(([key]) => key));
  const seats = new Map([...(kept?.seats ?? [])].filter(([key]) => present.has(key)));
  const taken: Disc[] = [CORE, ...seats.values()];
  const added = parties
    .filter(([key]) => !seats.has(key))
    .map(([key, count]) => {
      const radius = radiusFor(count);
      const central = !kept && count > DOMINANT * total;
      const seen = central ? CORE.seen : findRoom(radius, taken);
      taken.push({ seen, radius });
      return { key, seen, radius, plannedFor: count, central };
    });

  const reach = Math.max(150, ...taken.map(({ seen, radius }) => Math.hypot(seen.x, seen.y) + radius));
  const unit = kept?.unit ?? reach * 1.08;
  for (const { key, central, ...seat } of added) {
    const room = (unit - seat.radius) ** 2 - seat.seen.x ** 2 - seat.seen.y ** 2;
    const z = central ? 0 : (seats.size % 2 ? -0.72 : 0.9) * Math.sqrt(Math.max(0, room));
    const scale = nearness(z / unit);
    seats.set(key, { ...seat, centre: { x: seat.seen.x / scale, y: seat.seen.y / scale, z } });
  }
  const outermost = [...seats.values()].map(
    ({ centre: { x, y, z }, radius }) => Math.hypot(x, y, z) + radius,
  );
  return { seats, unit, radius: Math.max(kept?.radius ?? unit, ...outermost) };
}

function serves({ seats }: Seating, parties: readonly Party[], total: number): boolean {
  let unseated = 0;
  for (const [key, count] of parties) {
    const planned = seats.get(key)?.plannedFor;
    if (planned === undefined) unseated += count;
    else if (Math.abs(count - planned) > 8 + planned / 2) return false;
  }
  return unseated <= Math.max(3, total * MOSTLY_NEW) && parties.some(([key]) => seats.has(key));
}

/** The free place nearest the core. */
function findRoom(radius: number, taken: readonly Disc[]): Point {
  // The air allows for a name, and for perspective.
  const isFree = ({ x, y }: Point) =>
    taken.every((disc) => Math.hypot(disc.seen.x - x, disc.seen.y - y) >= (disc.radius + radius) * 1.1 + 14);
  for (let distance = radius; ; distance += radius / 8) {
    for (let step = 0; step < BEARINGS; step++) {
      const at = atBearing(taken.length * GOLDEN_ANGLE + (step * TAU) / BEARINGS, distance);
      if (isFree(at)) return at;
    }
  }
}
