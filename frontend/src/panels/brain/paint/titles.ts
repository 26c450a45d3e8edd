import type { Body } from "../model/scene";
import { clarity } from "../view/attitude";
import { grow, type Point } from "../view/geometry";
import type { PlacedLabel } from "../view/labels";
import type { Frame, Pen } from "./frame";
import { BLEED, type Line, type TextStyle, type Typesetter } from "./Typesetter";

export type Label = PlacedLabel<{ body: Body; line: Line }>;

/** The margin and strength of each pass that clears the ground under a title. */
const CLEARING = [
  [3, 0.45],
  [0.5, 0.75],
] as const;

export function styleOf(body: Body, frame: Frame, near: boolean): TextStyle {
  const { subject, width, focus, camera, beacons } = frame;
  const { look, scene } = subject;
  const small = width < 500;
  const maxWidth =
    (small ? 112 : 168) *
    (camera.zoom > 1.7 || scene.bodies.length < 25 || (near && body === focus) ? 1.6 : 1);
  if (body === scene.core) {
    return {
      font: `italic 500 ${small ? 13 : 16}px ${look.serif}`,
      color: look.accent,
      height: 15,
      maxWidth,
    };
  }
  const size = small ? 10 : 11;
  const beacon = beacons.get(body);
  if (beacon) {
    const color = beacon.blocked ? look.accent : look.live;
    const font = body.node.type === "agent" ? `500 ${size}px` : `600 ${size + 1}px`;
    return { font: `${font} ${look.sans}`, color, live: true, height: size + 2, maxWidth };
  }
  if (body.node.type === "project" || (near && body === focus)) {
    return { font: `550 ${size + 1}px ${look.sans}`, color: look.ink, height: size + 2, maxWidth };
  }
  const ghost = body.node.type === "unresolved" || body.node.disabled;
  const color = ghost ? look.inkFaint : near || scene.bodies.length > 300 ? look.ink : look.inkSoft;
  return { font: `${ghost ? "italic " : ""}400 ${size}px ${look.sans}`, color, height: size + 1, maxWidth };
}

/** `glowing` is a body whose title is laid straight on the ground. Depth fades a title no further than `least`. */
export function drawTitles(
  pen: Pen,
  labels: readonly Label[],
  type: Typesetter,
  { shift, alpha, least, glowing }: { shift: Point; alpha: number; least: number; glowing: Body | null },
): void {
  pen.save();
  pen.translate(shift.x, shift.y);
  // Erasing what lies under a title, where painting over it would show against the page's gradient.
  pen.globalCompositeOperation = "destination-out";
  pen.fillStyle = "#000";
  for (const [margin, strength] of CLEARING) {
    pen.globalAlpha = alpha * strength;
    for (const { box, subject } of labels) {
      if (subject.body === glowing) continue;
      const { left, top, right, bottom } = grow(box, margin);
      pen.beginPath();
      pen.roundRect(left - 1, top, right - left + 2, bottom - top, 4 + margin);
      pen.fill();
    }
  }
  pen.globalCompositeOperation = "source-over";
  pen.resetTransform();
  const device = (position: number) => Math.round((position - BLEED) * type.pixelRatio);
  for (const { subject, box } of labels) {
    pen.globalAlpha = alpha * (subject.line.style.live ? 1 : Math.max(least, clarity(subject.body.depth)));
    pen.drawImage(type.image(subject.line), device(box.left + shift.x), device(box.top + shift.y));
  }
  pen.restore();
}
