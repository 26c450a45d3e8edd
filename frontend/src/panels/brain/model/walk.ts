import type { Body } from "./scene";

export const MAX_HOPS = 5;

/** A neighbourhood, or a path. */
export interface Walk {
  /** Says what was asked for, and outlasts edits. */
  key: string;
  origin: Body;
  /** The bodies in it, the nearest first, with their hops from the origin. Null for a goal out of reach. */
  hops: ReadonlyMap<Body, number | null>;
  /** A path from end to end. Empty for a neighbourhood, or if there is no path. */
  trail: readonly Body[];
}

/** Breadth first, along links in either direction. Yields each body with the one that led to it. */
function* spread(origin: Body, passable: ReadonlySet<Body>): Generator<[body: Body, from: Body]> {
  const seen = new Set([origin]);
  for (const from of seen) {
    for (const body of from.neighbours) {
      if (seen.has(body) || !passable.has(body)) continue;
      seen.add(body);
      yield [body, from];
    }
  }
}

export function neighbourhood(origin: Body, most: number, passable: ReadonlySet<Body>): Walk {
  const hops = new Map([[origin, 0]]);
  for (const [body, from] of spread(origin, passable)) {
    const distance = (hops.get(from) ?? 0) + 1;
    if (distance > most) break;
    hops.set(body, distance);
  }
  return { key: `${origin.id}\n${most}`, origin, hops, trail: [] };
}

/** Of equally short paths, the one by the least linked bodies: that all notes meet at the index says little. */
export function shortestPath(origin: Body, goal: Body, passable: ReadonlySet<Body>): Walk {
  const best = new Map([[origin, { hops: 0, toll: 0, from: origin }]]);
  for (const [body, first] of spread(origin, new Set([...passable, goal]))) {
    const hops = (best.get(first)?.hops ?? 0) + 1;
    let way = { hops, toll: Number.POSITIVE_INFINITY, from: first };
    for (const from of body.neighbours) {
      const before = best.get(from);
      if (before?.hops !== hops - 1) continue;
      const toll = before.toll + from.neighbours.length;
      if (toll < way.toll || (toll === way.toll && from.id < way.from.id)) way = { hops, toll, from };
    }
    best.set(body, way);
    if (body === goal) break;
  }
  const trail = best.has(goal) ? [goal] : [];
  while (trail[0] && trail[0] !== origin) trail.unshift(best.get(trail[0])?.from ?? origin);
  const hops = new Map<Body, number | null>([[origin, 0], ...trail.map((body, i) => [body, i] as const)]);
  if (trail.length === 0) hops.set(goal, null);
  return { key: `${origin.id}\n\n${goal.id}`, origin, hops, trail };
}
