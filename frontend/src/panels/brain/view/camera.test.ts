import { expect, test } from "vitest";
import { fitCamera, MAX_ZOOM, mixCameras, panInto, toScreen, toWorld, zoomAt } from "./camera";
import { boxAround } from "./geometry";

const camera = { x: 300, y: 200, zoom: 0.5 };
const screen = { left: 0, top: 100, right: 800, bottom: 500 };

test("zooming keeps the spot under the pointer, even at the limits", () => {
  const pointer = { x: 120, y: 450 };
  for (const [factor, zoom] of [
    [2, 1],
    [1000, MAX_ZOOM],
    [0.001, 0.1],
  ] as const) {
    const zoomed = zoomAt(camera, pointer, factor, 0.1);
    expect(zoomed.zoom).toBe(zoom);
    expect(toScreen(zoomed, toWorld(camera, pointer)).x).toBeCloseTo(pointer.x);
    expect(toScreen(zoomed, toWorld(camera, pointer)).y).toBeCloseTo(pointer.y);
  }
});

test("fitting centres the world in the clear part of the screen, and does not blow up a point", () => {
  expect(fitCamera(boxAround({ x: 0, y: 0 }, 1000), screen)).toEqual({ x: 400, y: 300, zoom: 0.2 });
  expect(fitCamera(boxAround({ x: 5, y: 5 }, 0), screen).zoom).toBeLessThan(2);
});

test("a point is panned into view by the shortest way, or not at all", () => {
  expect(panInto(camera, { x: 0, y: 0 }, screen)).toEqual(camera);
  expect(panInto(camera, { x: 2000, y: 0 }, screen)).toEqual({ ...camera, x: -200 });
});

test("a gliding zoom holds its pivot all the way", () => {
  const pivot = { x: 700, y: 120 };
  const midway = mixCameras(camera, zoomAt(camera, pivot, 4, 0.1), 0.5);
  expect(midway.zoom).toBeCloseTo(1);
  expect(toScreen(midway, toWorld(camera, pivot)).x).toBeCloseTo(pivot.x);
});
