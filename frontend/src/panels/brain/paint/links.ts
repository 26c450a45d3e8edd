import type { Body, Link } from "../model/scene";
import { clamp, contains, type Point } from "../view/geometry";
import { inkCutoff } from "../view/ink";
import { colorOf, type Pen, type Subject, type Viewport } from "./frame";

/** Pixels of line in one picture: about what a slow processor draws in two frames. */
const INK_BUDGET = 700_000;

/** The control point of the curve a link follows: bowed toward the core in Rings, straight in Force. */
export function linkBend(a: Point, b: Point, { dial, rings }: Subject): Point {
  const pull = 1 - dial * Math.min(0.42, (0.55 * Math.hypot(a.x - b.x, a.y - b.y)) / rings.rim);
  return { x: ((a.x + b.x) / 2) * pull, y: ((a.y + b.y) / 2) * pull };
}

function strokeLink(pen: Pen, a: Body, b: Body, subject: Subject, { camera }: Viewport): void {
  const { x, y, zoom } = camera;
  pen.beginPath();
  pen.moveTo(a.x * zoom + x, a.y * zoom + y);
  if (subject.dial > 0) {
    const bend = linkBend(a, b, subject);
    pen.quadraticCurveTo(bend.x * zoom + x, bend.y * zoom + y, b.x * zoom + x, b.y * zoom + y);
  } else {
    pen.lineTo(b.x * zoom + x, b.y * zoom + y);
  }
  pen.stroke();
}

/** The links that end in view, as a texture: the more there are the fainter, and past a budget a sample. */
export function drawLinks(pen: Pen, subject: Subject, view: Viewport): void {
  const { scene, shown, lit, look } = subject;
  const { camera, width, height, pixelRatio } = view;
  const { x, y, zoom } = camera;
  const world = { left: -x / zoom, top: -y / zoom, right: (width - x) / zoom, bottom: (height - y) / zoom };
  const wanted = lit ?? (shown.size < scene.bodies.length ? shown : null);
  const links: Link[] = [];
  const lengths: number[] = [];
  for (const link of scene.links) {
    const { a, b } = link;
    if (!contains(world, a.x, a.y) && !contains(world, b.x, b.y)) continue;
    if (wanted && !(wanted.has(a) && wanted.has(b))) continue;
    links.push(link);
    lengths.push(Math.min(width + height, Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2) * zoom));
  }

  const cutoff = inkCutoff(lengths, INK_BUDGET);
  const ink = lengths.reduce((total, length) => total + Math.min(length, cutoff), 0);
  const side = subject.reach * 2 * zoom;
  const density = ink / Math.min(width * height, side * side);
  // Lines of one device pixel take a much faster path through the rasteriser.
  const fine = links.length > 600;
  const alpha =
    clamp(0.05 / density ** 0.45, 0.05, 0.3) *
    (1.7 - 0.7 * subject.dial) *
    (fine ? pixelRatio ** 0.8 : 1) *
    (look.dark ? 1 : 1.15);
  pen.lineWidth = fine ? 1 / pixelRatio : 0.9;
  let color = "";
  links.forEach(({ a, b }, i) => {
    const length = lengths[i] ?? 0;
    if (((a.seed + b.seed) % 1) * length > cutoff) return;
    const tint = colorOf(a.importance < b.importance ? a : b, subject);
    if (tint !== color) pen.strokeStyle = color = tint;
    pen.globalAlpha = alpha * clamp(Math.sqrt(200 / length), 0.55, 1.5);
    strokeLink(pen, a, b, subject, view);
  });
  pen.globalAlpha = 1;
}

/** A path, from end to end. */
export function drawTrail(pen: Pen, trail: readonly Body[], subject: Subject, view: Viewport): void {
  pen.strokeStyle = subject.look.accent;
  for (const [width, alpha] of [
    [7, 0.14],
    [1.75, 0.95],
  ] as const) {
    pen.lineWidth = width;
    pen.globalAlpha = alpha;
    trail.slice(1).forEach((body, i) => {
      strokeLink(pen, trail[i] ?? body, body, subject, view);
    });
  }
  pen.globalAlpha = 1;
}

/** One body's links, legibly. */
export function drawSpokes(
  pen: Pen,
  hub: Body,
  ends: readonly Body[],
  subject: Subject,
  view: Viewport,
): void {
  pen.strokeStyle = subject.look.accent;
  pen.lineWidth = ends.length > 40 ? 1 / view.pixelRatio : 1;
  pen.globalAlpha = clamp(3.4 / Math.sqrt(ends.length), 0.12, 0.8) / pen.lineWidth ** 0.5;
  for (const end of ends) strokeLink(pen, hub, end, subject, view);
  pen.globalAlpha = 1;
}
