import { expect, test } from "vitest";
import { layRail } from "./rail";

const PANELS = ["brain", "agents", "new", "icons", "ask", "hosts", "crons"].map((id) => ({ id }));
const ids = (items: { id: string }[]) => items.map((item) => item.id).join(" ");

test("with room, every panel is in its group", () => {
  const { groups, more } = layRail(PANELS, 400);
  expect(groups.map(ids)).toEqual(["brain ask", "agents crons", "hosts icons new"]);
  expect(more).toEqual([]);
});

test("the rarely used move under More first", () => {
  const { groups, more } = layRail(PANELS, 260);
  expect([groups.map(ids), ids(more)]).toEqual([["brain ask", "agents crons"], "hosts new icons"]);
});

test("at any height each panel is in one place", () => {
  for (let height = 0; height < 500; height += 7) {
    const { groups, more } = layRail(PANELS, height);
    expect([...groups.flat(), ...more].map((item) => item.id).sort()).toEqual(ids(PANELS).split(" ").sort());
  }
});
