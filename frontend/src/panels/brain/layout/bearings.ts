import { unitHash } from "../model/hash";
import { type Body, compareIds, type Scene } from "../model/scene";
import { TAU, wrapAngle } from "../view/geometry";

/** The direction from the core in which a body would like to lie. */
export interface Bearing {
  angle: number;
  /** How widely the bodies that follow this one fan out around it. */
  fan: number;
  /** What set it. A bearing is kept from one layout to the next for as long as this stays the same. */
  reason: string;
}

export type Bearings = ReadonlyMap<string, Bearing>;

const ANCHOR = "anchor";
const LINKED = "linked";
const ALONE = "alone";
const ENOUGH_PROJECTS = 3;

/**
 * Projects divide the dial among them, and bearings spread outward along links: each body takes the mean
 * direction of its neighbours one step nearer a project. With too few projects, hubs stand in.
 */
export function findBearings(scene: Scene, former: Bearings = new Map()): Bearings {
  const bodies = scene.bodies.filter((body) => body !== scene.core);
  const found = new Map<Body, Bearing>();
  const anchors = chooseAnchors(bodies, former);
  placeAnchors(anchors, scene.core, former, found);

  const keep = (body: Body, fresh: Bearing) => {
    const old = former.get(body.id);
    return old?.reason === fresh.reason ? old : fresh;
  };
  const radiate = (sources: Body[]) => {
    for (let wave = sources; wave.length > 0; ) {
      const next = new Set<Body>();
      for (const body of wave) {
        for (const other of body.neighbours) if (other !== scene.core && !found.has(other)) next.add(other);
      }
      wave = [...next];
      // Set only once the wave is worked out, so that the order within it cannot matter.
      const settled = wave.map((body) => [body, keep(body, follow(body, found))] as const);
      for (const [body, bearing] of settled) found.set(body, bearing);
    }
  };

  radiate(anchors);
  for (const body of bodies) {
    if (found.has(body)) continue;
    const reason = body.neighbours.some((other) => other !== scene.core) ? LINKED : ALONE;
    const angle = former.get(body.id)?.angle ?? body.seed * TAU;
    found.set(body, { angle, fan: 0.3, reason });
    radiate([body]);
  }
  return new Map(Array.from(found, ([body, bearing]) => [body.id, bearing]));
}

function chooseAnchors(ranked: readonly Body[], former: Bearings): Body[] {
  const anchors = new Set(
    ranked.filter((body) => body.node.type === "project" || former.get(body.id)?.reason === ANCHOR),
  );
  if (anchors.size < ENOUGH_PROJECTS) {
    const wanted = Math.min(24, Math.max(ENOUGH_PROJECTS, Math.round(Math.sqrt(ranked.length) / 2)));
    for (const body of ranked) {
      if (anchors.size < wanted && body.neighbours.length > 1) anchors.add(body);
    }
  }
  return [...anchors].sort(compareIds);
}

function placeAnchors(anchors: Body[], core: Body | null, former: Bearings, found: Map<Body, Bearing>): void {
  const newcomers: Body[] = [];
  for (const anchor of anchors) {
    const old = former.get(anchor.id);
    if (old?.reason === ANCHOR) found.set(anchor, old);
    else newcomers.push(anchor);
  }

  if (found.size > 0) {
    for (const anchor of newcomers) found.set(anchor, widestGap([...found.values()]));
    return;
  }
  // A small vault shares the dial out evenly. In a large one, an anchor with more followers needs more of it.
  const followers = countFollowers(anchors, core);
  const total = [...followers.values()].reduce((sum, count) => sum + count, 0);
  const byFollowers = Math.min(0.7, total / 600);
  let start = 0;
  for (const [anchor, count] of followers) {
    const fan = TAU * ((1 - byFollowers) / anchors.length + (byFollowers * count) / total);
    found.set(anchor, { angle: start + fan / 2, fan, reason: ANCHOR });
    start += fan;
  }
}

function widestGap(bearings: Bearing[]): Bearing {
  const angles = bearings.map(({ angle }) => angle).sort((a, b) => a - b);
  let best = { angle: 0, fan: 0, reason: ANCHOR };
  let before = (angles.at(-1) ?? 0) - TAU;
  for (const angle of angles) {
    const fan = (angle - before) / 2;
    if (fan > best.fan) best = { angle: wrapAngle(before + fan), fan, reason: ANCHOR };
    before = angle;
  }
  return best;
}

function countFollowers(anchors: Body[], core: Body | null): Map<Body, number> {
  const counts = new Map(anchors.map((anchor) => [anchor, 0]));
  const leaders = new Map(anchors.map((anchor) => [anchor, anchor]));
  // A Map's iterator visits what is added on the way, which makes this a breadth-first search.
  for (const [body, leader] of leaders) {
    counts.set(leader, (counts.get(leader) ?? 0) + 1);
    for (const other of body.neighbours)
      if (other !== core && !leaders.has(other)) leaders.set(other, leader);
  }
  return counts;
}

function follow(body: Body, found: ReadonlyMap<Body, Bearing>): Bearing {
  let east = 0;
  let north = 0;
  let fan = 0;
  const projects: string[] = [];
  for (const other of body.neighbours) {
    const leader = found.get(other);
    if (!leader) continue;
    east += Math.sin(leader.angle);
    north += Math.cos(leader.angle);
    fan = Math.max(fan, leader.fan);
    if (other.node.type === "project") projects.push(other.id);
  }
  return {
    angle: wrapAngle(Math.atan2(east, north) + (unitHash(body.id, 1) - 0.5) * fan * 0.9),
    fan: fan / 2,
    reason: [LINKED, ...projects.sort()].join("\n"),
  };
}
