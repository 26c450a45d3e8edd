import { expect, test } from "vitest";
import { DRAWINGS } from "./drawings";
import { agentKey, assignedFace, defaultFace, FACES } from "./faces";

test.each(Object.entries(DRAWINGS))("%s is twelve rows of twelve known inks", (_name, { pixels }) => {
  expect(`${pixels}\n`).toMatch(/^(\s+[.#+*owp]{12}){12}\n$/);
});

test("default faces use the whole set", () => {
  const used = new Set(Array.from({ length: 200 }, (_, i) => defaultFace(`global.agent-${i}`)));
  expect(used.size).toBe(FACES.length);
});

test("a face that cannot be drawn counts as none", () => {
  expect(assignedFace({ qa: "owl" }, "qa")?.name).toBe("owl");
  expect(assignedFace({ qa: "dragon" }, "qa")).toBeUndefined();
  expect(assignedFace({}, "constructor")).toBeUndefined();
});

test("a subagent's key is its node, or else a slug of its type", () => {
  expect(agentKey({ nodeId: "shop.qa", type: "qa" })).toBe("shop.qa");
  expect(agentKey({ nodeId: null, type: "Explore" })).toBe("global.Explore");
  expect(agentKey({ type: "kit: code review" })).toBe("global.kit-code-review");
});
