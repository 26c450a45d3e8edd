import { type PointerEvent, type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { pivotAt, screensOf } from "./timeline/view";
import type { Player } from "./usePlayer";

const DRAG_FROM = 4;
const WHEEL_LINE = 32;

interface Handlers {
  hover(x: number, y: number): void;
  leave(): void;
  tap(x: number, y: number, touch: boolean): void;
  scroll(pixels: number): void;
}

/** The wheel and a pinch zoom the plot, and a drag pans it. Returns the plot's pointer handlers. */
export function useGestures(plot: RefObject<HTMLElement | null>, player: Player, on: Handlers) {
  const held = useRef(new Map<number, { x: number; y: number }>());
  const dragged = useRef(false);

  const onWheel = useEffectEvent((event: WheelEvent, box: DOMRect) => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    if (event.shiftKey || Math.abs(dx) > Math.abs(dy)) return player.pan(screensOf(dx || dy, box.width));
    // A trackpad's pinch arrives as small steps of the wheel with Ctrl.
    const strength = event.ctrlKey && Math.abs(dy) < 50 ? 0.01 : 0.0025;
    player.zoom(Math.exp(-dy * strength), pivotAt(event.clientX - box.left, box.width));
  });
  // React's own wheel listener is passive, so it could not stop the page from scrolling.
  useEffect(() => {
    const element = plot.current;
    if (!element) return;
    const listener = (event: WheelEvent) => onWheel(event, element.getBoundingClientRect());
    element.addEventListener("wheel", listener, { passive: false });
    return () => element.removeEventListener("wheel", listener);
  }, [plot]);

  return {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      held.current.set(event.pointerId, { x: event.clientX, y: event.clientY });
      dragged.current = held.current.size > 1;
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    onPointerMove({ pointerId, pointerType, clientX: x, clientY: y, currentTarget }: PointerEvent) {
      const box = currentTarget.getBoundingClientRect();
      const before = held.current.get(pointerId);
      if (!before) return on.hover(x - box.left, y - box.top);
      dragged.current ||= Math.hypot(x - before.x, y - before.y) >= DRAG_FROM;
      if (!dragged.current) return;
      held.current.set(pointerId, { x, y });
      on.leave();
      const other = [...held.current].find(([id]) => id !== pointerId)?.[1];
      if (other) {
        const apart = (from: number) => Math.max(20, Math.abs(from - other.x));
        return player.zoom(apart(x) / apart(before.x), pivotAt(other.x - box.left, box.width));
      }
      player.pan(screensOf(before.x - x, box.width));
      // A finger scrolls the lanes without our help.
      if (pointerType !== "touch") on.scroll(before.y - y);
    },
    onPointerUp(event: PointerEvent) {
      if (!held.current.delete(event.pointerId) || dragged.current) return;
      const box = event.currentTarget.getBoundingClientRect();
      on.tap(event.clientX - box.left, event.clientY - box.top, event.pointerType === "touch");
    },
    onPointerCancel: (event: PointerEvent) => held.current.delete(event.pointerId),
    onPointerLeave: on.leave,
  };
}
