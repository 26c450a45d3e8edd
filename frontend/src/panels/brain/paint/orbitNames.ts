import { SPACING } from "../layout/rings";
import { groupName } from "../model/groups";
import { bodyScale } from "../view/camera";
import { atBearing, type Box, boxAround, contains, type Point, TAU } from "../view/geometry";
import { graphemes } from "../view/labels";
import type { Occupancy } from "../view/occupancy";
import type { Frame, Pen } from "./frame";

import type { Line, Typesetter } from "./Typesetter";

/** One letter of a name that follows its orbit's curve. */
export interface Glyph extends Point {
  line: Line;
  turn: number;
  box: Box;
}

const MAX_LETTERS = 22;
const SLIDE = 18;

/** Engraves each name just outside its orbit, at the top or as near as there is room, the largest first. */
export function placeOrbitNames(frame: Frame, type: Typesetter, taken: Occupancy): Glyph[][] {
  const { rings, look, colouring } = frame.subject;
  const { x, y, zoom } = frame.camera;
  const screen = { left: 0, top: 0, right: frame.width, bottom: frame.height };
  const size = rings.rim * zoom < 260 ? 8 : 9.5;
  const placed: Glyph[][] = [];
  for (const orbit of rings.orbits.toSorted((a, b) => b.count - a.count)) {
    // While hues mean something else, the rings go without.
    const color = colouring ? look.inkFaint : look.groupColor(orbit.group);
    const lines = lettersOf(groupName(orbit.group), color, size, type);
    const next = rings.orbits.find((other) => other.inner > orbit.outer)?.inner ?? rings.rim;
    const gap = (next - orbit.outer) * zoom;
    const clearance = orbit.lanes > 1 ? SPACING * 0.7 * zoom + 3 : 7 * bodyScale(zoom) + 4;
    const radius = orbit.outer * zoom + Math.min(clearance + size / 2, gap / 2);
    // When the top is out of sight the name slides along to the part that is in view.
    const home = contains(screen, x, y - radius) ? 0 : Math.atan2(frame.width / 2 - x, y - frame.height / 2);
    // Where orbits lie closer than a line of text, names thin out instead of piling up around the dial.
    const tries = gap < size * 1.6 ? 1 : Math.min(70, (TAU * radius) / SLIDE);
    for (let attempt = 0; attempt < tries; attempt++) {
      const bearing = home + ((attempt % 2 ? 1 : -1) * Math.ceil(attempt / 2) * SLIDE) / radius;
      const glyphs = alongArc(lines, frame.camera, radius, bearing, size);
      if (!glyphs.every(({ box }) => taken.isFree(box))) continue;
      for (const glyph of glyphs) taken.take(boxAround(glyph, size * 0.55));
      placed.push(glyphs);
      break;
    }
  }
  return placed;
}

export function lettersOf(name: string, color: string, size: number, type: Typesetter): Line[] {
  const style = { font: `600 ${size}px ${type.look.sans}`, color, height: size, maxWidth: 40 };
  const letters = graphemes(name.slice(0, 200).toUpperCase());
  if (letters.length > MAX_LETTERS) letters.splice(MAX_LETTERS - 1, letters.length, "…");
  return letters.map((letter) => type.line(letter, style));
}

export function alongArc(
  lines: Line[],
  centre: Point,
  radius: number,
  bearing: number,
  size: number,
): Glyph[] {
  const advance = (line: Line) => (line.width || size * 0.3) + size * 0.2;
  // In the lower half the text runs the other way, to stay upright.
  const way = Math.cos(bearing) >= 0 ? 1 : -1;
  let along = -lines.reduce((total, line) => total + advance(line), 0) / 2;
  return lines.map((line) => {
    const angle = bearing + (way * (along + advance(line) / 2)) / radius;
    along += advance(line);
    const offset = atBearing(angle, radius);
    const at = { x: centre.x + offset.x, y: centre.y + offset.y };
    return { ...at, line, turn: way > 0 ? angle : angle + TAU / 2, box: boxAround(at, size * 0.35) };
  });
}

export function drawGlyphs(pen: Pen, glyphs: readonly Glyph[], shift: Point, pixelRatio: number): void {
  pen.save();
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineWidth = 6;
  pen.strokeStyle = "#000000b0";
  pen.font = glyphs[0]?.line.style.font ?? pen.font;
  // The ground is cleared around every letter first, or clearing it would bite into the letter before.
  for (const pass of ["strokeText", "fillText"] as const) {
    pen.globalCompositeOperation = pass === "strokeText" ? "destination-out" : "source-over";
    for (const { x, y, turn, line } of glyphs) {
      const cos = Math.cos(turn) * pixelRatio;
      const sin = Math.sin(turn) * pixelRatio;
      pen.setTransform(cos, sin, -sin, cos, (x + shift.x) * pixelRatio, (y + shift.y) * pixelRatio);
      pen.fillStyle = line.style.color;
      pen[pass](line.text, 0, 0.5);
    }
  }
  pen.restore();
}
