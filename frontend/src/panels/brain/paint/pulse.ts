import { toScreen } from "../view/camera";
import { TAU } from "../view/geometry";
import { type Overlay, radiusOf } from "./frame";

const DURATION_MS = 2200;

/** Ripples around notes that have just changed. With `still`, a plain ring shows for as long. */
export function pulse(paths: readonly string[], still: boolean): Overlay {
  const start = performance.now();
  const edited = new Set<string | null>(paths);
  return {
    draw(pen, { subject, camera }, now) {
      const age = Math.max(0, now - start) / DURATION_MS;
      if (age >= 1) return false;
      pen.strokeStyle = subject.look.live;
      pen.lineWidth = 1.5;
      const waves = still ? [0.15] : [age / 0.7, (age - 0.3) / 0.7].filter((t) => t >= 0 && t < 1);
      // Looked up each time, since a new note may reach the sky after the news of it.
      for (const body of subject.shown) {
        if (!edited.has(body.node.path)) continue;
        const { x, y } = toScreen(camera, body);
        for (const t of waves) {
          pen.globalAlpha = (1 - t) ** 1.5;
          pen.beginPath();
          pen.arc(x, y, radiusOf(body, subject, camera.zoom) + 2 + 26 * (1 - (1 - t) ** 2), 0, TAU);
          pen.stroke();
        }
      }
      return true;
    },
  };
}
