import { expect, test } from "vitest";
import { unitHash } from "../model/hash";
import { type Box, boxAround } from "./geometry";
import { graphemes, type LabelRequest, outwardSides, placeLabels, shorten } from "./labels";
import { Occupancy } from "./occupancy";

const room = (bold = 0) => ({
  taken: new Occupancy(800, 600),
  specks: new Occupancy(800, 600),
  bold,
  limit: 999,
  margin: 0,
});
const request = (subject: number, x: number, y: number): LabelRequest<number> => ({
  subject,
  x,
  y,
  radius: 3,
  width: 70,
  height: 12,
  sides: outwardSides({ x: x - 400, y: y - 300 }),
});
const overlap = (a: Box, b: Box) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

test("labels never overlap each other or a control, nor leave the screen, and the first asked gets a place", () => {
  const control = { left: 0, top: 0, right: 200, bottom: 100 };
  const space = room();
  space.taken.take(control);
  const crowd = Array.from({ length: 2000 }, (_, i) =>
    request(i + 1, unitHash(`x${i}`) * 800, unitHash(`y${i}`) * 600),
  );
  const placed = placeLabels([request(0, 400, 300), ...crowd], space);
  expect(placed[0]?.subject).toBe(0);
  expect(placed.length).toBeGreaterThan(100);
  const boxes = [control, ...placed.map(({ box }) => box)];
  expect(boxes.filter((a, i) => boxes.slice(i + 1).some((b) => overlap(a, b)))).toEqual([]);
  expect(boxes.filter((box) => box.left < 0 || box.top < 0 || box.right > 800 || box.bottom > 600)).toEqual(
    [],
  );
});

test("a label at the screen's edge turns inward", () => {
  expect(placeLabels([request(0, 790, 300)], room())[0]?.side).toBe("left");
});

test("only the first few labels may cover specks", () => {
  const space = room(1);
  space.specks.take(boxAround({ x: 400, y: 300 }, 400));
  expect(
    placeLabels([request(0, 200, 200), request(1, 600, 400)], space).map(({ subject }) => subject),
  ).toEqual([0]);
});

test("a long title is cut by its width, between whole characters", () => {
  const measure = (text: string) =>
    graphemes(text).reduce((sum, letter) => sum + (/^[ -~…]$/.test(letter) ? 1 : 2), 0);
  expect(shorten("Short\n title", 12, measure)).toBe("Short title");
  expect(shorten("A rather long title", 10, measure)).toBe("A rather…");
  expect(shorten("知识花园导览指南", 10, measure)).toBe("知识花园…");
  expect(shorten("👩‍👩‍👧👩‍👩‍👧👩‍👩‍👧", 5, measure)).toBe("👩‍👩‍👧👩‍👩‍👧…");
});
