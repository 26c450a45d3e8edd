import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { unitHash } from "../model/hash";
import { atBearing, type Point, TAU } from "../view/geometry";

export interface ForceNode extends Point {
  id: string;
  size: number;
  core: boolean;
  /** Already has its place from an earlier run, and stays there. */
  settled: boolean;
}

export interface ForceJob {
  nodes: ForceNode[];
  /** Pairs of indexes into `nodes`, flat: far cheaper to post to a worker than objects. */
  links: Uint32Array;
}

interface Particle extends ForceNode {
  neighbours: Particle[];
  fx?: number;
  fy?: number;
}

interface Spring {
  source: Particle;
  target: Particle;
}

const LINK_LENGTH = 46;
const NEARBY = 140;

/**
 * Moves the job's unsettled nodes in place, and yields after each tick so that the caller can report or
 * give up. The same job always gives the same result: d3-force draws on a seeded generator.
 */
export function* simulate(job: ForceJob): Generator<void> {
  const particles: Particle[] = job.nodes.map((node) => Object.assign(node, { neighbours: [] }));
  const springs: Spring[] = [];
  for (let i = 0; i < job.links.length; i += 2) {
    const source = particles[job.links[i] ?? -1];
    const target = particles[job.links[i + 1] ?? -1];
    if (!source || !target) continue;
    source.neighbours.push(target);
    target.neighbours.push(source);
    springs.push({ source, target });
  }
  yield* particles.some((particle) => particle.settled)
    ? admit(particles, springs)
    : arrange(particles, springs);
}

function* arrange(particles: Particle[], springs: Spring[]): Generator<void> {
  const large = particles.length > 2000;
  const ticks = large ? 90 : 260;
  // A small graph has the screen to spare, and needs it for labels.
  const room = particles.length < 25 ? 2.8 : particles.length < 150 ? 1.8 : 1;
  // Stray pairs would otherwise drift far out, and shrink everything else to fit them in.
  const pull = particles.length > 500 ? 0.11 : 0.06;
  const gravity = ({ core }: Particle) => (core ? 6 * pull : pull);
  const charge = forceManyBody<Particle>().strength(
    (particle) => (particle.neighbours.length > 0 ? -70 : -25) * room ** 2,
  );
  const simulation = forceSimulation(particles)
    .stop()
    .alphaDecay(1 - 0.01 ** (1 / ticks))
    .velocityDecay(0.3)
    .force("link", forceLink<Particle, Spring>(springs).distance(LINK_LENGTH * room))
    .force("charge", charge.theta(large ? 1.3 : 0.9))
    .force("x", forceX<Particle>().strength(gravity))
    .force("y", forceY<Particle>().strength(gravity));
  for (let tick = 0; tick < ticks; tick++) {
    // Collisions are costly, and only worth resolving once the shape has formed.
    if (tick === Math.round(ticks * 0.75)) simulation.force("collide", collisions());
    simulation.tick();
    yield;
  }
}

/** Fits newcomers into a settled layout, simulating only their surroundings. */
function* admit(particles: Particle[], springs: Spring[]): Generator<void> {
  const newcomers = particles.filter((particle) => !particle.settled);
  const settled = particles.filter((particle) => particle.settled);
  const reach = settled.reduce((far, { x, y }) => Math.max(far, Math.hypot(x, y)), LINK_LENGTH);
  const placed = new Set(settled);
  for (const particle of newcomers) {
    const known = particle.neighbours.filter((other) => placed.has(other));
    const start = atBearing(unitHash(particle.id) * TAU, known.length > 0 ? LINK_LENGTH / 2 : reach * 0.9);
    particle.x = known.reduce((sum, other) => sum + other.x / known.length, start.x);
    particle.y = known.reduce((sum, other) => sum + other.y / known.length, start.y);
    placed.add(particle);
  }

  const involved = new Set(newcomers.flatMap((particle) => [particle, ...particle.neighbours]));
  for (const particle of settled) {
    particle.fx = particle.x;
    particle.fy = particle.y;
    const near = ({ x, y }: Point) => Math.abs(x - particle.x) < NEARBY && Math.abs(y - particle.y) < NEARBY;
    if (newcomers.some(near)) involved.add(particle);
  }
  const loose = springs.filter(({ source, target }) => !source.settled || !target.settled);
  const simulation = forceSimulation([...involved])
    .stop()
    .alpha(0.5)
    .alphaDecay(0.06)
    .force("link", forceLink<Particle, Spring>(loose).distance(LINK_LENGTH))
    .force(
      "charge",
      forceManyBody()
        .strength(-60)
        .distanceMax(NEARBY / 2),
    )
    .force("collide", collisions());
  for (let tick = 0; tick < 60; tick++) {
    simulation.tick();
    yield;
  }
}

function collisions() {
  return forceCollide<Particle>((particle) => particle.size + 4);
}
