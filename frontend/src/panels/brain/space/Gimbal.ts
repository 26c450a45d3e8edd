import { prefersStillness, startEasing } from "../sky/motion";
import { type Attitude, HOME, mixAttitudes, turned } from "../view/attitude";
import { clamp, type Point } from "../view/geometry";

const RADIANS_PER_PIXEL = 0.006;
const COAST_MS = 240;

/** How the globe is turned. A change takes effect at the next frame, so a run of pointer events costs one. */
export class Gimbal {
  attitude = HOME;
  private swing: { to: Attitude; at(now: number): Attitude } | null = null;

  get moving(): boolean {
    return this.swing !== null;
  }

  get destination(): Attitude {
    return this.swing?.to ?? this.attitude;
  }

  /** As a drag of so many pixels would. */
  turn({ x, y }: Point, milliseconds: number): void {
    const to = turned(this.destination, x * RADIANS_PER_PIXEL, y * RADIANS_PER_PIXEL);
    this.aim(to, milliseconds, (t) => 1 - (1 - t) ** 3);
  }

  /** Carries on from a flick, whose velocity is in pixels a millisecond. */
  coast({ x, y }: Point): void {
    if (!prefersStillness())
      this.turn({ x: clamp(x, -2, 2) * COAST_MS, y: (y * COAST_MS) / 3 }, COAST_MS * 3);
  }

  aim(to: Attitude, milliseconds: number, ease?: (t: number) => number): void {
    const from = this.attitude;
    const progress = startEasing(milliseconds, ease);
    this.swing = { to, at: (now) => mixAttitudes(from, to, progress(now)) };
  }

  halt(): void {
    this.swing = null;
  }

  /** Returns whether the attitude changed. */
  advance(now: number): boolean {
    if (!this.swing) return false;
    this.attitude = this.swing.at(now);
    if (this.attitude === this.swing.to) this.swing = null;
    return true;
  }
}
