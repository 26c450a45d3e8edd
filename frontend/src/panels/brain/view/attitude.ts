import { clamp, mix, type Point, TAU, wrapAngle } from "./geometry";

/** Unturned, `x` runs right, `y` down and `z` toward the eye. */
export interface Vector extends Point {
  z: number;
}

/** How the globe is turned, in radians: about its axis, then with its pole toward the eye. */
export interface Attitude {
  readonly yaw: number;
  readonly pitch: number;
}

/** A place in the picture. `depth` runs from about -1 at the back to 1 at the front, and is 0 in a flat layout. */
export interface Spot extends Point {
  depth: number;
}

export const HOME: Attitude = { yaw: 0, pitch: 0.38 };
/** The eye's distance from the centre, in units of depth. */
export const EYE = 4;
/** Short of the pole, past which left and right would swap. */
const MAX_PITCH = 1.45;

/** How much perspective enlarges what lies at this depth. */
export function nearness(depth: number): number {
  return 1 / (1 - Math.min(depth, EYE / 2) / EYE);
}

/** The back of the globe is fainter. */
export function clarity(depth: number): number {
  return clamp(1 + depth * 0.7, 0.4, 1);
}

export function turned({ yaw, pitch }: Attitude, byYaw: number, byPitch: number): Attitude {
  return { yaw: wrapAngle(yaw + byYaw), pitch: clamp(pitch + byPitch, -MAX_PITCH, MAX_PITCH) };
}

/** By the shorter way round. */
export function mixAttitudes(from: Attitude, to: Attitude, t: number): Attitude {
  if (t >= 1) return to;
  const swing = wrapAngle(to.yaw - from.yaw + TAU / 2) - TAU / 2;
  return { yaw: wrapAngle(from.yaw + swing * t), pitch: mix(from.pitch, to.pitch, t) };
}

/** `unit` is the world distance that is a depth of 1. */
export function projector({ yaw, pitch }: Attitude, unit: number): (at: Vector) => Spot {
  const [cosYaw, sinYaw, cosPitch, sinPitch] = [
    Math.cos(yaw),
    Math.sin(yaw),
    Math.cos(pitch),
    Math.sin(pitch),
  ];
  return ({ x, y, z }) => {
    const ahead = z * cosYaw - x * sinYaw;
    const depth = (ahead * cosPitch - y * sinPitch) / unit;
    const scale = nearness(depth);
    return { x: (x * cosYaw + z * sinYaw) * scale, y: (y * cosPitch + ahead * sinPitch) * scale, depth };
  };
}

/** Takes a place as it is seen from `HOME` to the globe's own axes. */
export function upright({ x, y, z }: Vector): Vector {
  const [cos, sin] = [Math.cos(HOME.pitch), Math.sin(HOME.pitch)];
  return { x, y: y * cos - z * sin, z: y * sin + z * cos };
}
