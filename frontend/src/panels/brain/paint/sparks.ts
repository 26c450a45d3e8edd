import { type Point, TAU } from "../view/geometry";
import { glow } from "./bodies";
import { type Frame, type Pen, penFor } from "./frame";
import { withAlpha } from "./look";

/** What every live mark is drawn with. */
export interface Brush {
  pen: Pen;
  frame: Frame;
  /** Milliseconds, or null with motion off. */
  time: number | null;
  /** There is too much to draw for glows and tails. */
  plain: boolean;
}

const HALO_PIXELS = 96;
const TAIL_STEPS = 7;
const halos = new Map<string, HTMLCanvasElement>();

export function drawHalo(pen: Pen, { x, y }: Point, radius: number, color: string, alpha: number): void {
  let image = halos.get(color);
  if (!image) {
    image = Object.assign(document.createElement("canvas"), { width: HALO_PIXELS, height: HALO_PIXELS });
    glow(penFor(image), HALO_PIXELS / 2, HALO_PIXELS / 2, HALO_PIXELS / 2, color, 1);
    halos.set(color, image);
  }
  pen.globalAlpha = alpha;
  pen.drawImage(image, x - radius, y - radius, radius * 2, radius * 2);
}

export function traceCircle(pen: Pen, { x, y }: Point, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
}

/** A point of light: white at heart on the night sky, and a dot of ink on paper. */
export function drawSpark({ pen, frame, plain }: Brush, at: Point, radius: number, alpha: number): void {
  const { dark, live, liveCore } = frame.subject.look;
  if (dark && !plain) drawHalo(pen, at, radius * 4.5, live, alpha * 0.75);
  pen.globalAlpha = alpha;
  pen.fillStyle = dark && !plain ? liveCore : live;
  traceCircle(pen, at, radius);
  pen.fill();
}

/** A tapering streak behind a spark. `along` runs from 0 at the spark to 1 at the tip. */
export function drawTail(
  { pen, frame, plain }: Brush,
  along: (t: number) => Point,
  radius: number,
  alpha: number,
): void {
  if (plain) return;
  const [head, tip] = [along(0), along(1)];
  if (Math.hypot(tip.x - head.x, tip.y - head.y) < 2) return;
  const left: Point[] = [];
  const right: Point[] = [];
  for (let step = 0, at = head; step < TAIL_STEPS; step++) {
    const next = along((step + 1) / TAIL_STEPS);
    const scale = (radius * (1 - step / TAIL_STEPS)) / (Math.hypot(next.x - at.x, next.y - at.y) || 1);
    const [dx, dy] = [(next.y - at.y) * scale, (at.x - next.x) * scale];
    left.push({ x: at.x + dx, y: at.y + dy });
    right.unshift({ x: at.x - dx, y: at.y - dy });
    at = next;
  }
  const { live } = frame.subject.look;
  const fade = pen.createLinearGradient(head.x, head.y, tip.x, tip.y);
  fade.addColorStop(0, live);
  fade.addColorStop(1, withAlpha(live, 0.1));
  pen.globalAlpha = alpha * 0.85;
  pen.fillStyle = fade;
  pen.beginPath();
  for (const { x, y } of [...left, tip, ...right]) pen.lineTo(x, y);
  pen.fill();
}

/** Thin marks stay legible as they cool, and go out only at the very end. */
export function inkFor(level: number): number {
  return Math.min(level * 1.5, 0.5 + level / 2);
}
