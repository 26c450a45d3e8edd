import { DRAWINGS, type Drawing } from "./drawings";

/** Pixels to a side, the outline included. Faces are sharpest at multiples of it. */
export const FACE_GRID = 14;

export interface Face {
  name: string;
  /** One SVG path for each colour, on the grid, from back to front. */
  layers: readonly { color: string; path: string }[];
}

const DARK = "#1a1b2e";

function trace(name: string, { colors, pixels }: Drawing): Face {
  const rows = pixels.trim().split(/\s+/);
  const inks = { "#": colors[0], "+": colors[1], "*": colors[2], w: "#fffdf6", p: "#f58fa3" };
  const runs = (pattern: RegExp, draw: (x: number, y: number, length: number) => string) =>
    rows.flatMap((row, y) =>
      [...row.matchAll(pattern)].map((run) => draw(run.index + 1, y + 1, run[0].length)),
    );
  // The dark silhouette is a pixel larger than the drawing, which keeps pale faces visible on paper.
  const outline = runs(/[^.]+/g, (x, y, n) => `M${x} ${y - 1}h${n}v1h1v1h-1v1h${-n}v-1h-1v-1h1z`);
  const fills = Object.entries(inks).map(([ink, color]) => ({
    color,
    path: runs(new RegExp(`[${ink}]+`, "g"), (x, y, n) => `M${x} ${y}h${n}v1h${-n}z`).join(""),
  }));
  return { name, layers: [{ color: DARK, path: outline.join("") }, ...fills.filter((fill) => fill.path)] };
}

export const FACES: readonly Face[] = Object.entries(DRAWINGS).map(([name, drawing]) => trace(name, drawing));

/** The face of an agent that was given none. It depends on the key alone. */
export function defaultFace(key: string): Face {
  let hash = 0x811c9dc5;
  for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
  return FACES[(hash >>> 8) % FACES.length] as Face;
}

/** Undefined too for a name that this version cannot draw. */
export function assignedFace(assignments: Readonly<Record<string, string>>, key: string): Face | undefined {
  return FACES.find((face) => face.name === assignments[key]);
}

/** The key of a subagent's face: its node's id, or else one that all subagents of its type share. */
export function agentKey({ nodeId, type }: { nodeId?: string | null; type: string }): string {
  return nodeId ?? `global.${type.replace(/[^A-Za-z0-9._-]+/g, "-")}`.slice(0, 256);
}
