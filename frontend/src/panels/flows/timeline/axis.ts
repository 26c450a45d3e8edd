import { placeOf, type Scale, timeAt } from "./scale";
import type { Ruler } from "./view";

const SECONDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30];
const MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440];
const STEPS = [...SECONDS.map((each) => each * 1000), ...MINUTES.map((each) => each * 60_000)];
const LABEL_ROOM = 96;
const FOLD_LABEL_ROOM = 56;

export interface Axis {
  step: number;
  graduations: { time: number; x: number; labelled: boolean }[];
  folds: {
    start: number;
    skippedMs: number;
    left: number;
    right: number;
    middle: number;
    labelled: boolean;
  }[];
}

/** Round times of day, and the gaps on screen. No two labels collide. `zoneMs` is local time less UTC. */
export function axisOf(scale: Scale, ruler: Ruler, zoneMs: number): Axis {
  const [from, to] = [ruler.place(0), ruler.place(ruler.width)];
  const least = ruler.place(LABEL_ROOM) - from;
  const step = STEPS.find((each) => each >= least) ?? Math.ceil(least / 86_400_000) * 86_400_000;
  const pieces = scale.pieces.filter((piece) => piece.to >= from && piece.from <= to);

  const taken: number[] = [];
  const claim = (x: number, room: number, margin: number) =>
    x >= margin &&
    x <= ruler.width - margin &&
    taken.every((at) => Math.abs(at - x) >= room) &&
    taken.push(x) > 0;

  // Where there is no room for all, the longest gaps are named.
  const folds = pieces
    .filter((piece) => piece.folded)
    .sort((a, b) => b.end - b.start - (a.end - a.start))
    .map((piece) => {
      const [left, right] = [Math.max(-1, ruler.x(piece.from)), Math.min(ruler.width + 1, ruler.x(piece.to))];
      const middle = Math.max(28, Math.min(ruler.width - 28, (left + right) / 2));
      const labelled = claim(middle, FOLD_LABEL_ROOM, 0);
      return { start: piece.start, skippedMs: piece.end - piece.start, left, right, middle, labelled };
    });

  const graduations: Axis["graduations"] = [];
  const room = step < 1000 ? 76 : 60;
  const unnamed: number[] = [];
  for (const piece of pieces.filter((each) => !each.folded)) {
    const first = graduations.length;
    const [start, end] = [Math.max(piece.start, timeAt(scale, from)), Math.min(piece.end, timeAt(scale, to))];
    for (let time = Math.ceil((start + zoneMs) / step) * step - zoneMs; time <= end; time += step) {
      const x = ruler.x(placeOf(scale, time));
      graduations.push({ time, x, labelled: claim(x, room, 26) });
    }
    if (!graduations.slice(first).some((each) => each.labelled)) unnamed.push(start, end);
  }
  // A stretch that holds no round time, as on a phone, is named by an end of its own.
  for (const time of unnamed) {
    const x = ruler.x(placeOf(scale, time));
    if (claim(x, room, 0)) graduations.push({ time, x, labelled: true });
  }
  return { step, graduations, folds };
}
