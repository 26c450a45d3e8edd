import { type Attitude, HOME, turned } from "./attitude";
import { type Camera, lookAt, MAX_ZOOM, toWorld } from "./camera";
import { type Box, centreOf, clamp, TAU } from "./geometry";

/** A point of view as text, which means the same in a window of another size. */
export interface Pose {
  /** `x,y,zoom`, with the world point that is in the middle. Null when everything is fitted. */
  cam: string | null;
  /** `yaw,pitch` in degrees. Null when the globe is at home, or there is none. */
  turn: string | null;
}

const MIN_ZOOM = 0.005;
const FARTHEST = 1e6;
const DEGREE = TAU / 360;

const tenths = (value: number) => Math.round(value * 10) / 10;

function numbers(text: string | null, count: number): number[] {
  const found = text?.split(",").map((part) => (part.trim() ? Number(part) : Number.NaN)) ?? [];
  return found.length === count && found.every((value) => Math.abs(value) <= FARTHEST) ? found : [];
}

export function formatCamera(camera: Camera, clear: Box): string {
  const { x, y } = toWorld(camera, centreOf(clear));
  return `${tenths(x)},${tenths(y)},${Number(camera.zoom.toPrecision(5))}`;
}

export function parseCamera(text: string | null, clear: Box): Camera | null {
  const [x = 0, y = 0, zoom = 0] = numbers(text, 3);
  return zoom > 0 ? lookAt({ x, y }, centreOf(clear), clamp(zoom, MIN_ZOOM, MAX_ZOOM)) : null;
}

export function formatTurn({ yaw, pitch }: Attitude): string | null {
  return yaw === HOME.yaw && pitch === HOME.pitch
    ? null
    : `${tenths(yaw / DEGREE)},${tenths(pitch / DEGREE)}`;
}

export function parseTurn(text: string | null): Attitude {
  const [yaw, pitch = 0] = numbers(text, 2);
  return yaw === undefined ? HOME : turned({ yaw: 0, pitch: 0 }, yaw * DEGREE, pitch * DEGREE);
}
