import type { Band } from "../model/bands";
import type { Frame, Pen, Subject } from "../paint/frame";
import { alongArc, type Glyph, lettersOf } from "../paint/orbitNames";
import { drawHalo } from "../paint/sparks";
import type { Typesetter } from "../paint/Typesetter";
import { clarity, type Spot } from "../view/attitude";
import { toScreen } from "../view/camera";
import { boxAround, TAU } from "../view/geometry";
import type { Occupancy } from "../view/occupancy";

/** A region in the picture, in world units. */
export interface Bubble extends Spot {
  region: Band;
  radius: number;
  /** How far its equator is opened toward the eye. */
  tilt: number;
}

/** Where a name is tried, in turns from the top. */
const BEARINGS = [0, 0.06, -0.06, 0.12, -0.12, 0.5, 0.44, 0.56, 0.2, -0.2];

/** A region has a hue only where its bodies share it. */
function hueOf({ key }: Band, { colouring, scene, look }: Subject): string | undefined {
  if (colouring) return colouring.tints.find((tint) => tint.key === key)?.color;
  return scene.groups.has(key) ? look.groupColor(key) : undefined;
}

/** Each region as a haze in a thin ring, with an equator of its own. */
export function drawBubbles(pen: Pen, frame: Frame, bubbles: readonly Bubble[], presence: number): void {
  const { subject, camera, width, height } = frame;
  const { look, lit } = subject;
  pen.lineWidth = 0.9;
  for (const bubble of bubbles) {
    const at = toScreen(camera, bubble);
    const radius = bubble.radius * camera.zoom;
    const color = hueOf(bubble.region, subject) ?? look.inkFaint;
    const strength = presence * clarity(bubble.depth) * (lit ? 0.5 : 1);
    if (radius < Math.max(width, height))
      drawHalo(pen, at, radius * 1.7, color, strength * (look.dark ? 0.2 : 0.15));
    pen.strokeStyle = color;
    const flat = radius * Math.abs(Math.sin(bubble.tilt));
    const front = bubble.tilt >= 0 ? 0 : TAU / 2;
    for (const [down, from, span, alpha] of [
      [radius, 0, TAU, 0.26],
      [flat, front, TAU / 2, 0.2],
      [flat, front + TAU / 2, TAU / 2, 0.08],
    ] as const) {
      pen.globalAlpha = strength * alpha * (look.dark ? 1 : 1.3);
      pen.beginPath();
      pen.ellipse(at.x, at.y, radius, down, 0, from, from + span);
      pen.stroke();
    }
  }
}

/** Engraves each name on its ring, at the top or as near as there is room, the nearest region first. */
export function placeRegionNames(
  { subject, camera, width }: Frame,
  bubbles: readonly Bubble[],
  type: Typesetter,
  taken: Occupancy,
): Glyph[][] {
  const { look } = subject;
  const size = width < 500 ? 8 : 9.5;
  return bubbles
    .toSorted((a, b) => b.depth - a.depth)
    .flatMap((bubble) => {
      const color = hueOf(bubble.region, subject) ?? look.inkSoft;
      const lines = lettersOf(bubble.region.name, color, size, type);
      const centre = toScreen(camera, bubble);
      const ring = bubble.radius * camera.zoom + size / 2 + 3;
      // A long name on a small ring would curl out of legibility, so it takes a wider arc through the same point.
      const radius = Math.max(ring, lines.length * size * 0.5);
      for (const turn of BEARINGS) {
        const [dx, dy] = [Math.sin(turn * TAU) * (ring - radius), -Math.cos(turn * TAU) * (ring - radius)];
        const glyphs = alongArc(lines, { x: centre.x + dx, y: centre.y + dy }, radius, turn * TAU, size);
        if (!glyphs.every(({ box }) => taken.isFree(box))) continue;
        for (const glyph of glyphs) taken.take(boxAround(glyph, size * 0.55));
        return [glyphs];
      }
      return [];
    });
}
