import { unitHash } from "../model/hash";
import { type Body, compareIds, type Scene } from "../model/scene";
import { atBearing, clamp, type Point, TAU } from "../view/geometry";
import { type Bearings, findBearings } from "./bearings";
import { spreadAngles } from "./spread";

/** A group's ring. It is a single line when `inner` equals `outer`, and otherwise a belt of lanes. */
export interface Orbit {
  group: string;
  count: number;
  lanes: number;
  inner: number;
  outer: number;
}

export interface Rings {
  places: ReadonlyMap<string, Point>;
  /** From the core outward. */
  orbits: readonly Orbit[];
  /** The radius of the graduated rim. */
  rim: number;
  bearings: Bearings;
  /** The number of bodies that the proportions were chosen for. */
  plannedFor: number;
}

/** The least distance between two bodies, in world units. */
export const SPACING = 15;
/** How full a lane may be. The slack lets bodies gather toward their projects. */
const FILL = 0.56;
const INNER_GROUPS = ["project"];
const OUTER_GROUPS = ["template", "routine", "@memory", "agents", "application", "unresolved"];

/** Given the `former` layout, an edit moves only the bodies beside it. */
export function layOutRings(scene: Scene, former?: Rings): Rings {
  const total = scene.bodies.length;
  // A vault that has grown or shrunk this much, as during a first index, is better planned afresh.
  const kept =
    former && Math.abs(total - former.plannedFor) <= 10 + former.plannedFor / 3 ? former : undefined;
  const plannedFor = kept?.plannedFor ?? total;
  const bearings = findBearings(scene, kept?.bearings);
  const groups = orderGroups(scene.groups, kept?.orbits ?? [])
    .map(([group, members]) => [group, members.filter((body) => body !== scene.core)] as const)
    .filter(([, members]) => members.length > 0);

  const extent = Math.max(400, 13 * Math.sqrt(plannedFor));
  const gap = clamp((extent * 0.85) / Math.max(2.5, groups.length + 0.5), 26, 115);
  const places = new Map<string, Point>(scene.core ? [[scene.core.id, { x: 0, y: 0 }]] : []);
  const orbits: Orbit[] = [];
  let inner = Math.max(gap * 1.5, extent * 0.28);
  for (const [group, members] of groups) {
    const lanes = countLanes(
      members.length,
      inner,
      kept?.orbits.find((orbit) => orbit.group === group),
    );
    const orbit = { group, count: members.length, lanes, inner, outer: inner + (lanes - 1) * SPACING };
    fillOrbit(orbit, members, bearings, places);
    orbits.push(orbit);
    inner = orbit.outer + gap;
  }
  const rim = (orbits.at(-1)?.outer ?? inner) + Math.min(Math.max(gap, extent * 0.08), extent * 0.14);
  return { places, orbits, rim, bearings, plannedFor };
}

/** Projects lie innermost, machinery and ghosts outermost, and between them small groups inside large ones. */
export function orderGroups(groups: Scene["groups"], former: readonly Orbit[]): [string, readonly Body[]][] {
  const tier = (group: string) => (INNER_GROUPS.includes(group) ? -1 : OUTER_GROUPS.indexOf(group) + 1);
  const seat = (group: string) => {
    const index = former.findIndex((orbit) => orbit.group === group);
    return index < 0 ? former.length : index;
  };
  return [...groups].sort(
    ([a, as], [b, bs]) => tier(a) - tier(b) || seat(a) - seat(b) || as.length - bs.length || (a < b ? -1 : 1),
  );
}

function countLanes(count: number, inner: number, former: Orbit | undefined): number {
  const seats = (lanes: number) => (lanes * TAU * (inner + ((lanes - 1) * SPACING) / 2)) / SPACING;
  let lanes = 1;
  while (seats(lanes) * FILL < count) lanes++;
  // Changing the number of lanes moves the whole belt, so a near miss keeps what it had.
  const near = former && Math.abs(former.lanes - lanes) <= 1 + lanes / 8;
  return near && seats(former.lanes) * 0.72 >= count ? former.lanes : lanes;
}

function fillOrbit(orbit: Orbit, members: Body[], bearings: Bearings, places: Map<string, Point>): void {
  const lanes = Array.from({ length: orbit.lanes }, (): { id: string; angle: number }[] => []);
  const edge = orbit.inner - SPACING / 2;
  const far = orbit.outer + SPACING / 2;
  for (const { id } of members) {
    // By hash rather than by turn, so that a newcomer changes nobody else's lane.
    const radius = Math.sqrt(edge ** 2 + unitHash(id, 2) * (far ** 2 - edge ** 2));
    const lane = Math.min(orbit.lanes - 1, Math.floor((radius - edge) / SPACING));
    lanes[lane]?.push({ id, angle: bearings.get(id)?.angle ?? 0 });
  }
  lanes.forEach((lane, index) => {
    const radius = orbit.inner + index * SPACING;
    const even = TAU / lane.length;
    const roomy = orbit.lanes === 1 ? Math.min(0.7, 0.8 * even) : 0.8 * even;
    lane.sort((a, b) => a.angle - b.angle || compareIds(a, b));
    const angles = spreadAngles(
      lane.map(({ angle }) => angle),
      Math.min(0.98 * even, Math.max(SPACING / radius, roomy)),
    );
    lane.forEach(({ id }, i) => {
      places.set(id, atBearing(angles[i] ?? 0, radius));
    });
  });
}
