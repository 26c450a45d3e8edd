import type { Item, Kind, Lane } from "./lanes";
import type { Ruler } from "./view";

export const ROW = 34;
const BAR = 14;
const THINNEST = 2;
const HOLLOW_WIDTH = 8;
const SIGN_ROOM = 5;

/** What ends a call that went wrong, and stands for a prompt. Paths relative to their centre. */
export const SIGNS: Partial<Record<Kind, string>> = {
  prompt: "m-5-4h10l-5 9z",
  error: "m-4-4l8 8m0-8l-8 8",
  denied: "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0m1.5 3.5l7-7",
  interrupted: "m2-6l-6 7h3.5l-1.5 5l6-7h-3.5z",
};

export const middleOf = (row: number) => (row + 0.5) * ROW;
// Whole pixels are sharper, and much cheaper to write and to paint.
const { round } = Math;

/** Cut to the plot, since a deep zoom gives coordinates that browsers draw badly. */
export function spread({ from, to }: { from: number; to: number }, ruler: Ruler): [number, number] | null {
  const [left, right] = [ruler.x(from), ruler.x(to)];
  if (right < -20 || left > ruler.width + 20) return null;
  return [round(Math.max(left, -20)), round(Math.min(Math.max(right, left + THINNEST), ruler.width + 20))];
}

export interface Marks {
  bars: Map<Kind, string>;
  signs: Map<Kind, string>;
}

/** One path for each kind in a lane. Calls that fall on the same pixels are drawn once. */
export function marksOf(items: readonly Item[], row: number, ruler: Ruler): Marks {
  const marks: Marks = { bars: new Map(), signs: new Map() };
  const drawnTo = new Map<string, number>();
  const signedAt = new Map<Kind, number>();
  const middle = middleOf(row);
  for (const item of items) {
    const ends = spread(item, ruler);
    if (ends === null) continue;
    const { kind, track, tracks } = item;
    const [left, right] = kind === "unknown" ? [ends[0], ends[0] + HOLLOW_WIDTH] : ends;
    const slot = `${kind}${track}${tracks}`;
    if (kind !== "prompt" && right >= (drawnTo.get(slot) ?? -Infinity) + 1) {
      drawnTo.set(slot, right);
      const pitch = (BAR + 1) / tracks;
      // A hairline is left between calls that follow each other without a pause.
      const width = right - left > 4 ? right - left - 1 : right - left;
      const bar = `M${left} ${middle - BAR / 2 + track * pitch}h${width}v${pitch - 1}h${-width}z`;
      marks.bars.set(kind, (marks.bars.get(kind) ?? "") + bar);
    }
    const x = kind === "prompt" ? left : right;
    if (SIGNS[kind] && Math.abs(x - (signedAt.get(kind) ?? -Infinity)) >= SIGN_ROOM) {
      signedAt.set(kind, x);
      marks.signs.set(kind, `${marks.signs.get(kind) ?? ""}M${x} ${middle}${SIGNS[kind]}`);
    }
  }
  return marks;
}

/** The lines from each parent down to a subagent's start, and from its end back up. */
export function jointsOf(lanes: readonly Lane[], ruler: Ruler): { spawns: string; returns: string } {
  const joints = { spawns: "", returns: "" };
  lanes.forEach(({ parent, span, from, to }, row) => {
    if (parent === null || span === null) return;
    const line = (place: number) => {
      const x = round(ruler.x(place));
      if (x < -4 || x > ruler.width + 4) return "";
      return `M${x} ${middleOf(row)}V${middleOf(parent) + 2}a2 2 0 1 0-.01 0`;
    };
    if (!span.startUnknown) joints.spawns += line(from);
    if (span.end !== null) joints.returns += line(to);
  });
  return joints;
}
