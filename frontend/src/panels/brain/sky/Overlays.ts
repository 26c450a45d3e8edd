import { blankPen, type Frame, type Overlay, type Pen, penFor } from "../paint/frame";

/** With more bodies than this, a pan cannot spare the time to compose a second canvas. */
const HEAVY = 1500;
/** How long after such a pan the overlays go back to their own canvas. */
export const MERGE_MS = 300;

/** What is animated above the sky. */
export class Overlays {
  /** They are part of the sky's own picture, and move on only when that does. */
  merged = false;
  private readonly all = new Set<Overlay>();

  constructor(private readonly canvas: HTMLCanvasElement) {}

  add(overlay: Overlay): void {
    this.all.add(overlay);
  }

  /** Draws them onto a freshly painted sky, if it is a heavy one that moved just now. */
  merge(sky: HTMLCanvasElement, frame: Frame, now: number, movedAt: number): void {
    this.merged = this.all.size > 0 && frame.subject.shown.size > HEAVY && now - movedAt < MERGE_MS;
    if (!this.merged) return;
    this.canvas.hidden = true;
    this.drawWith(penFor(sky), frame, now);
  }

  /** Draws them on their own canvas. Returns whether they need another frame. */
  draw(frame: Frame, now: number): boolean {
    if (this.all.size === 0 || this.merged) return false;
    this.drawWith(blankPen(this.canvas, frame), frame, now);
    this.canvas.hidden = this.all.size === 0;
    return [...this.all].some((overlay) => !overlay.still);
  }

  private drawWith(pen: Pen, frame: Frame, now: number): void {
    for (const overlay of this.all) if (!overlay.draw(pen, frame, now)) this.all.delete(overlay);
  }
}
