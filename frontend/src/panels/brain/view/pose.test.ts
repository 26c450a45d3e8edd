import { expect, test } from "vitest";
import { HOME, mixAttitudes, projector, turned, upright } from "./attitude";
import { toWorld } from "./camera";
import { formatCamera, formatTurn, parseCamera, parseTurn } from "./pose";

const WIDE = { left: 0, top: 0, right: 1000, bottom: 600 };

test("a camera looks at the same spot in a window of another size", () => {
  const camera = { x: 120, y: -80, zoom: 2.5 };
  const text = formatCamera(camera, WIDE);
  expect(parseCamera(text, WIDE)).toEqual(camera);
  const narrow = parseCamera(text, { ...WIDE, right: 400 });
  expect(narrow && toWorld(narrow, { x: 200, y: 300 })).toEqual(toWorld(camera, { x: 500, y: 300 }));
});

test.each([null, "", "1,2", "1,,2", "a,b,c", "0,0,0", "0,0,-1", "Infinity,0,1", "1e9,0,1"])(
  "%s is no pose",
  (text) => {
    expect(parseCamera(text, WIDE)).toBeNull();
    expect(parseTurn(text && `${text},`)).toBe(HOME);
  },
);

test("a turn survives as text, stops short of the pole, and swings the shorter way", () => {
  expect(formatTurn(HOME)).toBeNull();
  expect(formatTurn(parseTurn("-30,12.5"))).toBe("330,12.5");
  expect(parseTurn("0,400").pitch).toBeLessThan(Math.PI / 2);
  expect(formatTurn(mixAttitudes(parseTurn("350,0"), parseTurn("30,0"), 0.5))).toBe("10,0");
});

test("what is in front is enlarged, and follows the hand", () => {
  const front = upright({ x: 30, y: 0, z: 100 });
  const seen = projector(HOME, 100)(front);
  expect([seen.x, seen.y, seen.depth].map((value) => Math.round(value) + 0)).toEqual([40, 0, 1]);
  expect(projector(turned(HOME, 0.2, 0), 100)(front).x).toBeGreaterThan(seen.x);
  expect(projector(turned(HOME, 0, 0.2), 100)(front).y).toBeGreaterThan(seen.y);
});
