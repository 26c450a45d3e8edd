import { compareIds, type Scene } from "../model/scene";
import type { Point } from "../view/geometry";
import type { ForceJob } from "./force";

/** What the last run left behind. */
export interface ForceMemory {
  places: Map<string, Point>;
  /** Bodies that had no link then, and so should move once they gain one. */
  alone: ReadonlySet<string>;
}

/** With more than this share of newcomers, the whole layout is made again. */
const MOSTLY_NEW = 0.3;

/** The work that `scene` needs, or null if every body has its place. `seeds` say where a full run starts. */
export function planForce(
  scene: Scene,
  seeds: ReadonlyMap<string, Point>,
  memory: ForceMemory,
): ForceJob | null {
  // In a fixed order, since sums of forces, and so the result, depend on it.
  const bodies = [...scene.bodies].sort(compareIds);
  const nodes = bodies.map(({ id, size, neighbours }) => {
    const known = memory.places.get(id);
    const { x, y } = known ?? seeds.get(id) ?? { x: 0, y: 0 };
    return {
      id,
      size,
      x,
      y,
      core: id === scene.core?.id,
      settled: Boolean(known) && !(memory.alone.has(id) && neighbours.length > 0),
    };
  });
  const newcomers = nodes.filter((node) => !node.settled).length;
  if (newcomers === 0) return null;
  if (newcomers > Math.max(3, nodes.length * MOSTLY_NEW)) for (const node of nodes) node.settled = false;

  const indexes = new Map(bodies.map((body, index) => [body, index]));
  const links = new Uint32Array(scene.links.length * 2);
  let filled = 0;
  bodies.forEach((body, index) => {
    for (const other of body.neighbours.map((each) => indexes.get(each) ?? 0).sort((a, b) => a - b)) {
      if (other < index) continue;
      links[filled++] = index;
      links[filled++] = other;
    }
  });
  return { nodes, links };
}
