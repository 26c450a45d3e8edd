export interface Drag {
  axis: "x" | "y";
  /** Whether a touch that starts here may become this drag. */
  begins(target: Element): boolean;
  /** How far the finger has gone along the axis. */
  move(distance: number): void;
  /** 1 or -1 if it went far or fast enough to count, else 0. */
  end(direction: number): void;
}

const SLOP = 10;
const FAR = 90;
const FLICK = 36;
const FLICK_MS = 220;
const OWN_GESTURES = "input:not([type=radio], [type=checkbox]), textarea, select, canvas, video, audio";

/** Follows one finger until `signal` ends. A touch that sets off across the axis is left to the browser. */
export function followDrag(element: HTMLElement, drag: Drag, signal: AbortSignal): void {
  let start: { x: number; y: number; at: number } | null = null;
  let distance: number | null = null;

  function finish(direction: number): void {
    if (distance !== null) drag.end(direction);
    start = distance = null;
  }

  function begin({ touches, target, timeStamp }: TouchEvent): void {
    finish(0);
    const [touch, second] = touches;
    // A finger pans a page that is pinched in, and adjusts a selection.
    const busy = second || (visualViewport?.scale ?? 1) > 1.01 || getSelection()?.type === "Range";
    if (!touch || busy || !(target instanceof Element) || target.closest(OWN_GESTURES)) return;
    // A dialog lies within whatever opened it.
    if (target.closest("dialog") !== element.closest("dialog") || !drag.begins(target)) return;
    start = { x: touch.clientX, y: touch.clientY, at: timeStamp };
  }

  function move({ touches: [touch] }: TouchEvent): void {
    if (!start || !touch) return;
    const [x, y] = [touch.clientX - start.x, touch.clientY - start.y];
    const [along, across] = drag.axis === "x" ? [x, y] : [y, x];
    if (distance === null && Math.hypot(x, y) < SLOP) return;
    // Upwards is always a scroll.
    if (distance === null && (Math.abs(across) > Math.abs(along) || (drag.axis === "y" && y < 0)))
      start = null;
    else {
      distance = along;
      drag.move(along);
    }
  }

  function lift({ timeStamp }: TouchEvent): void {
    const needed = start && timeStamp - start.at < FLICK_MS ? FLICK : FAR;
    finish(distance !== null && Math.abs(distance) >= needed ? Math.sign(distance) : 0);
  }

  const options = { signal, passive: true };
  element.addEventListener("touchstart", begin, options);
  element.addEventListener("touchmove", move, options);
  element.addEventListener("touchend", lift, options);
  element.addEventListener("touchcancel", () => finish(0), options);
}

/** Moves an element with the finger, or with no offset lets it glide home. */
export function shift(element: HTMLElement, offset?: string): void {
  const still = offset !== undefined || matchMedia("(prefers-reduced-motion: reduce)").matches;
  element.style.transition = still ? "none" : "translate var(--ease)";
  element.style.translate = offset ?? "";
}
