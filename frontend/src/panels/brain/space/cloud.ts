import type { Band } from "../model/bands";
import { unitHash } from "../model/hash";
import { type Body, compareIds } from "../model/scene";
import { upright, type Vector } from "../view/attitude";
import { TAU } from "../view/geometry";
import type { Swarm } from "./relax";
import { type Party, type Seating, seatRegions } from "./seating";

/** A body's place within its region's ball, whose radius is 1. */
export interface Berth {
  region: string;
  at: Vector;
}

/** The 3D layout. */
export interface Cloud {
  seating: Seating;
  berths: ReadonlyMap<string, Berth>;
}

export const ORIGIN: Vector = { x: 0, y: 0, z: 0 };
const MOSTLY_NEW = 0.3;
const CANDIDATES = 12;

const gap = (a: Vector, b: Vector) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2);

/** Projects and agents need room for their live marks. */
const SEATS: Record<string, number> = { project: 4, repo: 4, folder: 4, agent: 2 };
/** Those marks keep their size on the screen, so beyond this many bodies their room grows with the globe. */
const SMALL_VAULT = 150;
const MOST_ROOM = 0.15;

function seatsFor(members: readonly Body[], bodies: number): number {
  const extra = members.reduce((sum, { node }) => sum + (SEATS[node.type] ?? 1) - 1, 0);
  return members.length + Math.max(extra, Math.min((extra * bodies) / SMALL_VAULT, MOST_ROOM * bodies));
}

function along(from: Vector, way: Vector, by: number): Vector {
  return { x: from.x + way.x * by, y: from.y + way.y * by, z: from.z + way.z * by };
}

function scatter(id: string, salt: number): Vector {
  const z = 2 * unitHash(id, 3 * salt + 11) - 1;
  const angle = TAU * unitHash(id, 3 * salt + 12);
  const way = { x: Math.sqrt(1 - z * z) * Math.cos(angle), y: Math.sqrt(1 - z * z) * Math.sin(angle), z };
  return along(ORIGIN, way, 0.9 * Math.cbrt(unitHash(id, 3 * salt + 13)));
}

/** After an edit, only newcomers are placed. With `rough`, the berths are a scatter that wants relaxing. */
export function planCloud(regions: readonly Band[], former: Cloud | null): Cloud & { rough: boolean } {
  const bodies = regions.reduce((sum, { members }) => sum + members.length, 0);
  const parties = regions.map(({ key, members }): Party => [key, seatsFor(members, bodies)]);
  const seating = seatRegions(
    parties.sort((a, b) => b[1] - a[1]),
    former?.seating ?? null,
  );
  const berths = new Map<string, Berth>();
  const newcomers: [Body, Band][] = [];
  for (const region of regions) {
    for (const body of region.members) {
      const known = former?.berths.get(body.id);
      if (known?.region === region.key) berths.set(body.id, known);
      else newcomers.push([body, region]);
    }
  }
  const rough = !former || newcomers.length > Math.max(3, (berths.size + newcomers.length) * MOSTLY_NEW);
  for (const [body, region] of newcomers) {
    berths.set(body.id, {
      region: region.key,
      at: rough ? scatter(body.id, 0) : admit(body, region, berths),
    });
  }
  return { seating, berths, rough };
}

/** The roomiest of a few places beside its neighbours in the region, or anywhere in it if it has none. */
function admit(body: Body, region: Band, berths: ReadonlyMap<string, Berth>): Vector {
  const placesOf = (bodies: readonly Body[]) =>
    bodies.map(({ id }) => berths.get(id)).flatMap((berth) => (berth?.region === region.key ? berth.at : []));
  const [friends, others] = [placesOf(body.neighbours), placesOf(region.members)];
  const middle = friends.reduce((sum, at) => along(sum, at, 1 / friends.length), ORIGIN);
  const range = friends.length > 0 ? Math.min(1, 1.6 / Math.cbrt(others.length)) : 1;
  let best = { at: ORIGIN, room: -1 };
  for (let salt = 0; salt < CANDIDATES; salt++) {
    const tried = along(middle, scatter(body.id, salt), range);
    const at = along(ORIGIN, tried, Math.min(1, 0.92 / gap(tried, ORIGIN)));
    const room = others.reduce((least, other) => Math.min(least, gap(at, other)), 2);
    if (room > best.room) best = { at, room };
  }
  return best.at;
}

/** The work of relaxing a region, and the ids that its places are for. */
export function swarmOf(region: Band, { seating, berths }: Cloud): { ids: string[]; swarm: Swarm } {
  // In a fixed order, since sums of forces, and so the result, depend on it.
  const members = region.members.toSorted(compareIds);
  const indexes = new Map(members.map((body, index) => [body, index]));
  const centreOf = (key = "") => seating.seats.get(key)?.centre ?? ORIGIN;
  const home = centreOf(region.key);
  const links: number[] = [];
  const pulls = members.map((body, index) => {
    let pull = ORIGIN;
    for (const other of body.neighbours.toSorted(compareIds)) {
      const inside = indexes.get(other);
      if (inside === undefined) {
        const there = centreOf(berths.get(other.id)?.region);
        pull = along(pull, along(there, home, -1), 1 / (gap(there, home) || 1) / body.neighbours.length);
      } else if (inside > index) links.push(index, inside);
    }
    return pull;
  });
  const ids = members.map(({ id }) => id);
  return {
    ids,
    swarm: { starts: ids.map((id) => scatter(id, 0)), pulls, links, hollow: gap(home, ORIGIN) === 0 },
  };
}

/** On the globe's own axes. The core has no berth, and lies at the origin. */
export function placesOf({ seating, berths }: Cloud): Map<string, Vector> {
  const places = new Map<string, Vector>();
  for (const [id, { region, at }] of berths) {
    const seat = seating.seats.get(region);
    if (seat) places.set(id, upright(along(seat.centre, at, seat.radius)));
  }
  return places;
}
