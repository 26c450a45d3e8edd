import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY, forceZ } from "d3-force-3d";
import type { Vector } from "../view/attitude";

/** One region's work. */
export interface Swarm {
  /** Where each body starts, in a ball of radius 1. */
  starts: Vector[];
  /** The way that its links to other regions draw each body, no longer than 1. */
  pulls: Vector[];
  /** Pairs of indexes, flat. */
  links: number[];
  /** The core lies in the middle of it. */
  hollow: boolean;
}

const LINK_LENGTH = 30;
/** So few that each has a title, and none should hide another. */
const FEW = 150;

/** Places in a ball of radius 1, with linked bodies close together. The same swarm always gives the same. */
export function relax({ starts, pulls, links, hollow }: Swarm): Vector[] {
  if (starts.length === 1) return [{ x: hollow ? 0.8 : 0, y: 0, z: 0 }];
  const size = LINK_LENGTH * Math.cbrt(starts.length);
  const nodes = starts.map(({ x, y, z }) => ({ x: x * size, y: y * size, z: z * size }));
  const springs = Array.from({ length: links.length / 2 }, (_, i) => ({
    source: links[2 * i] ?? 0,
    target: links[2 * i + 1] ?? 0,
  }));
  const toward = (axis: keyof Vector) => (_: unknown, i: number) => (pulls[i]?.[axis] ?? 0) * size * 0.5;
  const ticks = nodes.length > 1000 ? 50 : 120;
  forceSimulation(nodes, 3)
    .stop()
    .alphaDecay(1 - 0.02 ** (1 / ticks))
    .velocityDecay(0.3)
    .force("link", forceLink(springs).distance(LINK_LENGTH))
    .force("charge", forceManyBody().strength(-60).theta(1.4))
    .force("x", forceX(toward("x")).strength(0.06))
    .force("y", forceY(toward("y")).strength(0.06))
    .force("z", forceZ(toward("z")).strength(0.06))
    .tick(ticks);
  const places = fillBall(nodes);
  return places.length <= FEW ? uncover(places, hollow) : places;
}

/** Keeps each body's direction and its rank from the middle, so that neither strays nor knots set the scale. */
function fillBall(nodes: readonly Vector[]): Vector[] {
  const mean = (axis: keyof Vector) => nodes.reduce((sum, node) => sum + node[axis], 0) / nodes.length;
  const middle = { x: mean("x"), y: mean("y"), z: mean("z") };
  const places = nodes.map(({ x, y, z }) => ({ x: x - middle.x, y: y - middle.y, z: z - middle.z }));
  const length = ({ x, y, z }: Vector) => Math.hypot(x, y, z) || 1;
  places
    .toSorted((a, b) => length(a) - length(b))
    .forEach((place, rank) => {
      resize(place, (0.92 * ((rank + 1) / (places.length + 1)) ** 0.36) / length(place));
    });
  return places;
}

/** Parts those that lie one behind another as seen from home. */
function uncover(places: readonly Vector[], hollow: boolean): Vector[] {
  const flat = places.map(({ x, y }) => ({ x, y }));
  forceSimulation(hollow ? [...flat, { x: 0, y: 0, fx: 0, fy: 0 }] : flat, 2)
    .stop()
    .force("collide", forceCollide(0.64 / Math.sqrt(flat.length)))
    .tick(40);
  return flat.map(({ x, y }, i) => {
    const place = { x, y, z: places[i]?.z ?? 0 };
    return resize(place, Math.min(1, 0.92 / Math.hypot(x, y, place.z)));
  });
}

function resize(place: Vector, by: number): Vector {
  return Object.assign(place, { x: place.x * by, y: place.y * by, z: place.z * by });
}
