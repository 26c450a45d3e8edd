import { type Box, grow, type Point } from "./geometry";
import type { Occupancy } from "./occupancy";

export type Side = "right" | "left" | "below" | "above";

/** A label that wants a place beside a body, in screen pixels. */
export interface LabelRequest<T> extends Point {
  subject: T;
  radius: number;
  width: number;
  height: number;
  /** Best first. */
  sides: readonly Side[];
}

export interface PlacedLabel<T> {
  subject: T;
  side: Side;
  box: Box;
}

export interface LabelRoom {
  /** Never covered: other labels, controls and large bodies. Each label placed is added. */
  taken: Occupancy;
  /** Specks, covered only by the first `bold` labels, and only when no side is clear. */
  specks: Occupancy;
  bold: number;
  limit: number;
  /** Air kept around each label. */
  margin: number;
}

const GAP = 6;
/** Kept free past the far end of a label, or it would seem to name the next body along. */
const RUN_OUT = 10;

export function labelBox({ x, y, radius, width, height }: LabelRequest<unknown>, side: Side): Box {
  const reach = radius + GAP;
  const left = { right: x + reach, left: x - reach - width, below: x - width / 2, above: x - width / 2 }[
    side
  ];
  const top = { right: y - height / 2, left: y - height / 2, below: y + reach, above: y - reach - height }[
    side
  ];
  return { left, top, right: left + width, bottom: top + height };
}

/** Places labels greedily in the order asked, and leaves out those with no room. */
export function placeLabels<T>(requests: Iterable<LabelRequest<T>>, room: LabelRoom): PlacedLabel<T>[] {
  const placed: PlacedLabel<T>[] = [];
  for (const request of requests) {
    if (placed.length >= room.limit) break;
    const open = request.sides
      .map((side) => ({ subject: request.subject, side, box: labelBox(request, side) }))
      .filter(({ box, side }) => room.taken.isFree(withRunOut(box, side)));
    const clear = open.find(({ box }) => room.specks.isFree(box));
    const label = clear ?? (placed.length < room.bold ? open[0] : undefined);
    if (!label) continue;
    room.taken.take(grow(label.box, room.margin));
    placed.push(label);
  }
  return placed;
}

function withRunOut(box: Box, side: Side): Box {
  if (side === "left") return { ...box, left: box.left - RUN_OUT };
  return side === "right" ? { ...box, right: box.right + RUN_OUT } : box;
}

/** Labels point away from the centre, where there is more room and they cross fewer links. */
export function outwardSides({ x, y }: Point): Side[] {
  const [out, back]: [Side, Side] = x >= 0 ? ["right", "left"] : ["left", "right"];
  const [away, toward]: [Side, Side] = y >= 0 ? ["below", "above"] : ["above", "below"];
  return Math.abs(y) > 3 * Math.abs(x) ? [away, out, back, toward] : [out, away, toward, back];
}

const segmenter = new Intl.Segmenter();

/** What a reader sees as single characters, so that no accent or emoji is cut in two. */
export function graphemes(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** One line no wider than `width`, ending in an ellipsis if cut. Goes by measure, so wide scripts fit too. */
export function shorten(title: string, width: number, measure: (text: string) => number): string {
  const line = title.slice(0, 400).replace(/\s+/g, " ").trim();
  if (measure(line) <= width) return line;
  const letters = graphemes(line);
  const cut = (count: number) => `${letters.slice(0, count).join("").trimEnd()}…`;
  let low = 0;
  let high = letters.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (measure(cut(middle)) <= width) low = middle;
    else high = middle;
  }
  return cut(low);
}
