import type { Body } from "../model/scene";
import { bodyScale } from "../view/camera";
import { clamp, type Point } from "../view/geometry";
import type { Sky } from "./Sky";

interface Press {
  start: Point;
  /** A press that never strays, and is never joined by a second finger, is a click. */
  strayed: boolean;
  carried: Body | null;
  /** It turns the globe, where otherwise it pans. */
  turns: boolean;
  velocity: Point;
  time: number;
}

const MOUSE = { slop: 4, reach: 7 };
const FINGER = { slop: 9, reach: 20 };
/** Smaller bodies than this lie so thick that dragging one would get in the way of panning. */
const DRAGGABLE_RADIUS = 2.5;

/** Mouse, trackpad and touch: pan, zoom, pinch, hover, click, dragging a body in Force, and turning in 3D. */
export function followPointer(surface: HTMLElement, sky: Sky, signal: AbortSignal): void {
  const fingers = new Map<number, Point>();
  let press: Press | null = null;
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ) => surface.addEventListener(type, listener, { signal, passive: false });
  const locate = (event: MouseEvent): Point => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const tolerance = (event: PointerEvent) => (event.pointerType === "touch" ? FINGER : MOUSE);

  on("pointerdown", (event) => {
    const solid = Boolean(sky.content.space);
    if (event.button !== 0 && !solid) return;
    const at = locate(event);
    surface.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, at);
    if (press) {
      // Two fingers seldom leave together, and the last should not turn what they have placed.
      press.strayed = true;
      press.turns = false;
      return;
    }
    const body = event.pointerType === "touch" ? null : sky.bodyAt(at, 1);
    const loose = sky.content.layout === "force" && !sky.arrangement.computing;
    const carried =
      body && loose && body.size * bodyScale(sky.rig.camera.zoom) >= DRAGGABLE_RADIUS ? body : null;
    const turns = solid && event.button === 0 && !event.shiftKey;
    const strayed = event.button !== 0;
    press = { start: at, strayed, carried, turns, velocity: { x: 0, y: 0 }, time: event.timeStamp };
    sky.guide.grasp();
  });

  on("pointermove", (event) => {
    const at = locate(event);
    const last = fingers.get(event.pointerId);
    if (!press || !last) {
      const body = sky.bodyAt(at, MOUSE.reach);
      sky.point(body?.id ?? null);
      surface.style.cursor = body ? "pointer" : "";
      return;
    }
    press.strayed ||= distance(at, press.start) > tolerance(event).slop;
    if (!press.strayed) return;
    fingers.set(event.pointerId, at);
    surface.style.cursor = "grabbing";
    if (press.carried) return sky.drag(press.carried, at);

    sky.point(null);
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const middle = { x: (at.x + other.x) / 2, y: (at.y + other.y) / 2 };
      sky.rig.pan((at.x - last.x) / 2, (at.y - last.y) / 2);
      sky.rig.zoom(Math.max(8, distance(at, other)) / Math.max(8, distance(last, other)), middle);
      press.velocity = { x: 0, y: 0 };
    } else {
      if (press.turns) sky.guide.turn({ x: at.x - last.x, y: at.y - last.y });
      else sky.rig.pan(at.x - last.x, at.y - last.y);
      const elapsed = Math.max(8, event.timeStamp - press.time);
      const blend = (old: number, moved: number) => clamp((old + moved / elapsed) / 2, -3, 3);
      press.velocity = {
        x: blend(press.velocity.x, at.x - last.x),
        y: blend(press.velocity.y, at.y - last.y),
      };
    }
    press.time = event.timeStamp;
  });

  const release = (event: PointerEvent) => {
    if (!fingers.delete(event.pointerId) || !press || fingers.size > 0) return;
    const { strayed, carried, turns, velocity, time } = press;
    press = null;
    surface.style.cursor = "";
    if (strayed && carried) sky.drag(carried, null);
    else if (event.type === "pointercancel") return;
    else if (!strayed) {
      sky.point(null);
      sky.choose(sky.bodyAt(locate(event), tolerance(event).reach));
    } else if (event.pointerType === "touch" && event.timeStamp - time < 60) {
      if (turns) sky.guide.spin(velocity);
      else sky.rig.coast(velocity);
    }
  };
  on("pointerup", release);
  on("pointercancel", release);
  on("contextmenu", (event) => sky.content.space && event.preventDefault());
  on("pointerleave", () => sky.point(null));

  on("wheel", (event) => {
    event.preventDefault();
    sky.point(null);
    const pixels = event.deltaY * ([1, 32, 400][event.deltaMode] ?? 1);
    // A trackpad pinch arrives as small wheel steps with Ctrl held. A wheel's notches are large, so they glide.
    const factor = Math.exp(-clamp(pixels * (event.ctrlKey ? 0.01 : 0.0022), -0.4, 0.4));
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) sky.rig.pan(-event.deltaX, 0);
    else sky.rig.zoom(factor, locate(event), Math.abs(pixels) >= 50 ? 140 : 0);
  });
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
