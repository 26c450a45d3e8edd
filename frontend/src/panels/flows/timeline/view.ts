import { clamp, placeOf, type Scale, timeAt } from "./scale";

/** The places on screen. */
export interface View {
  from: number;
  to: number;
}

/** A view as it is remembered, in terms that hold while a run grows. Null shows everything. */
export type Framing = { start: number; end: number } | { last: number } | null;

const NARROWEST = 50;
/** Pixels left clear at both ends, for the marks of the first and last events. */
const INSET = 16;

function fit(scale: Scale, from: number, width: number): View {
  const kept = clamp(width, Math.min(NARROWEST, scale.length), scale.length);
  const left = clamp(from, 0, scale.length - kept);
  return { from: left, to: left + kept };
}

export function viewOf(scale: Scale, framing: Framing): View {
  if (framing === null) return { from: 0, to: scale.length };
  if ("last" in framing) return fit(scale, scale.length, framing.last);
  const from = placeOf(scale, framing.start);
  return fit(scale, from, placeOf(scale, framing.end) - from);
}

/** A view that touches the end goes on following it. */
function framingOf(scale: Scale, { from, to }: View): Framing {
  if (to < scale.length - 0.01) return { start: timeAt(scale, from), end: timeAt(scale, to) };
  return from < 0.01 ? null : { last: to - from };
}

export const follows = (framing: Framing) => framing === null || "last" in framing;

/** Magnifies by `factor`, holding still the point that is `pivot` (0 to 1) of the way across. */
export function zoom(scale: Scale, framing: Framing, factor: number, pivot: number): Framing {
  const { from, to } = viewOf(scale, framing);
  const width = fit(scale, 0, (to - from) / factor).to;
  return framingOf(scale, fit(scale, from + (to - from - width) * pivot, width));
}

/** Moves later by `screens` times the view's width. */
export function pan(scale: Scale, framing: Framing, screens: number): Framing {
  const { from, to } = viewOf(scale, framing);
  return framingOf(scale, fit(scale, from + (to - from) * screens, to - from));
}

/** The same framing if `place` is on screen, and else one that has it a quarter of the way across. */
export function reveal(scale: Scale, framing: Framing, place: number): Framing {
  const { from, to } = viewOf(scale, framing);
  if (place >= from - 0.01 && place <= to + 0.01) return framing;
  return framingOf(scale, fit(scale, place - (to - from) / 4, to - from));
}

/** Between places and the pixels of a plot. */
export interface Ruler {
  width: number;
  x(place: number): number;
  place(x: number): number;
}

export function rulerOf({ from, to }: View, width: number): Ruler {
  const perUnit = Math.max(1, width - 2 * INSET) / (to - from);
  return {
    width,
    x: (place) => INSET + (place - from) * perUnit,
    place: (x) => from + (x - INSET) / perUnit,
  };
}

/** A distance in pixels, as a share of the view. */
export const screensOf = (pixels: number, width: number) => pixels / Math.max(1, width - 2 * INSET);

export const pivotAt = (x: number, width: number) => clamp(screensOf(x - INSET, width), 0, 1);
