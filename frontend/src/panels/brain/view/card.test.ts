import { expect, test } from "vitest";
import { placeCard } from "./card";
import { contains } from "./geometry";

test("the tooltip keeps off the body's neighbours", () => {
  const card = placeCard(
    { x: 400, y: 300 },
    [
      { x: 450, y: 350 },
      { x: 450, y: 250 },
      { x: 350, y: 350 },
    ],
    { left: 0, top: 0, right: 800, bottom: 600 },
  );
  expect(card.right).toBeLessThan(400);
  expect(card.bottom).toBeLessThan(300);
});

test("in the corner of a narrow screen it stays on screen and off the body", () => {
  const card = placeCard({ x: 380, y: 590 }, [], { left: 0, top: 0, right: 390, bottom: 600 });
  expect(card.right).toBeLessThan(390);
  expect(card.bottom).toBeLessThan(600);
  expect(contains(card, 380, 590)).toBe(false);
});
