/**
 * A time is epoch milliseconds. A place is a distance along the timeline: a millisecond of activity is one
 * unit, and each idle gap is folded to the same small width.
 */

export interface Piece {
  start: number;
  end: number;
  from: number;
  to: number;
  folded: boolean;
}

export interface Scale {
  start: number;
  end: number;
  length: number;
  pieces: readonly Piece[];
}

/** The server's threshold for an idle gap. */
const GAP_MS = 120_000;
const SHORTEST = 1000;

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

/** How many of `items` pass `test`, when all that do come first. */
export function countWhile<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `now` carries a session that is at work beyond its last event. */
export function scaleOf(
  segments: readonly { start: number; end: number }[],
  now: number | null = null,
): Scale {
  const stretches = segments.map(({ start, end }) => ({ start, end }));
  const last = stretches.at(-1);
  if (last && now !== null && now > last.end) {
    if (now - last.end > GAP_MS) stretches.push({ start: now, end: now });
    else last.end = now;
  }
  const active = stretches.reduce((sum, { start, end }) => sum + end - start, 0);
  const fold = Math.max(active, SHORTEST) * Math.min(0.06, 0.3 / stretches.length);
  const pieces: Piece[] = [];
  for (const { start, end } of stretches) {
    const before = pieces.at(-1);
    const from = before ? before.to + fold : 0;
    if (before) pieces.push({ start: before.end, end: start, from: before.to, to: from, folded: true });
    pieces.push({ start, end, from, to: from + end - start, folded: false });
  }
  return {
    start: pieces[0]?.start ?? 0,
    end: pieces.at(-1)?.end ?? 0,
    length: pieces.at(-1)?.to || SHORTEST,
    pieces,
  };
}

const share = (value: number, low: number, high: number) =>
  high > low ? clamp((value - low) / (high - low), 0, 1) : 0;

export function placeOf({ pieces }: Scale, time: number): number {
  const piece = pieces[Math.max(0, countWhile(pieces, (each) => each.start <= time) - 1)];
  return piece ? piece.from + share(time, piece.start, piece.end) * (piece.to - piece.from) : 0;
}

export function timeAt({ pieces }: Scale, place: number): number {
  const piece = pieces[Math.max(0, countWhile(pieces, (each) => each.from <= place) - 1)];
  return piece ? piece.start + share(place, piece.from, piece.to) * (piece.end - piece.start) : 0;
}
