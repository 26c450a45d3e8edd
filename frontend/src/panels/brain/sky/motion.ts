import { clamp, easeInOut } from "../view/geometry";

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Starts a movement, and returns its eased progress at any later time. Under reduced motion it is over at once. */
export function startEasing(milliseconds: number, ease = easeInOut): (now: number) => number {
  if (milliseconds === 0 || prefersStillness()) return () => 1;
  const start = performance.now();
  return (now) => ease(clamp((now - start) / milliseconds, 0, 1));
}
