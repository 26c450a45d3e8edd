import { type Box, centreOf, clamp, mix, type Point } from "./geometry";

/** A world point `p` is drawn at `p * zoom + (x, y)`, in CSS pixels. */
export interface Camera {
  readonly x: number;
  readonly y: number;
  readonly zoom: number;
}

export const MAX_ZOOM = 12;
/** A vault of three notes should not fill the screen with three discs. */
const MAX_FIT_ZOOM = 1.6;

export function toScreen(camera: Camera, point: Point): Point {
  return { x: point.x * camera.zoom + camera.x, y: point.y * camera.zoom + camera.y };
}

export function toWorld(camera: Camera, point: Point): Point {
  return { x: (point.x - camera.x) / camera.zoom, y: (point.y - camera.y) / camera.zoom };
}

export function panBy(camera: Camera, dx: number, dy: number): Camera {
  return { x: camera.x + dx, y: camera.y + dy, zoom: camera.zoom };
}

/** The camera that shows `world` at `screen`. */
export function lookAt(world: Point, screen: Point, zoom: number): Camera {
  return { x: screen.x - world.x * zoom, y: screen.y - world.y * zoom, zoom };
}

/** Zooms about a screen point, which stays over the same spot. */
export function zoomAt(camera: Camera, screen: Point, factor: number, minZoom: number): Camera {
  const zoom = clamp(camera.zoom * factor, Math.min(minZoom, camera.zoom), MAX_ZOOM);
  return lookAt(toWorld(camera, screen), screen, zoom);
}

export function fitCamera(world: Box, screen: Box): Camera {
  const across = Math.max(40, screen.right - screen.left) / Math.max(1, world.right - world.left);
  const down = Math.max(40, screen.bottom - screen.top) / Math.max(1, world.bottom - world.top);
  return lookAt(centreOf(world), centreOf(screen), Math.min(across, down, MAX_FIT_ZOOM));
}

/** The shortest pan that brings a world point inside a screen box. */
export function panInto(camera: Camera, world: Point, screen: Box): Camera {
  const { x, y } = toScreen(camera, world);
  return panBy(camera, clamp(x, screen.left, screen.right) - x, clamp(y, screen.top, screen.bottom) - y);
}

/** Zoom changes by equal ratios, and every point travels in a straight line. */
export function mixCameras(from: Camera, to: Camera, t: number): Camera {
  if (t >= 1) return to;
  const zoom = from.zoom * (to.zoom / from.zoom) ** t;
  const along = Math.abs(to.zoom - from.zoom) < 1e-9 ? t : (zoom - from.zoom) / (to.zoom - from.zoom);
  return { x: mix(from.x, to.x, along), y: mix(from.y, to.y, along), zoom };
}

/** Bodies grow more slowly than the space between them, so zooming in makes room for labels. */
export function bodyScale(zoom: number): number {
  return zoom < 1 ? zoom ** 0.82 : Math.min(1.7, zoom ** 0.35);
}
