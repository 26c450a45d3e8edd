import { expect, test } from "vitest";
import { href, nodeHref, parseRoute } from "./route";

test.each(["a/b c.md", "what?.md", "C# & 100%.md", "笔记/卡片.md", "a+b=c.md", "/rooted"])(
  "%s survives an address",
  (target) => {
    expect(parseRoute(href("brain", target, { at: target }))).toEqual({
      panel: "brain",
      target,
      params: { at: target },
    });
  },
);

test.each(["", "#", "#/"])("the address %j is the graph", (hash) => {
  expect(parseRoute(hash)).toEqual({ panel: "brain", target: null, params: {} });
});

test("a stray percent sign is kept as typed", () => {
  expect(parseRoute("#/brain/100%.md").target).toBe("100%.md");
});

test("empty parameters are left out", () => {
  expect(href("agents", null, { state: "", host: null, source: "codex" })).toBe("#/agents?source=codex");
});

test("a node is addressed by its path, or by its id if it has none", () => {
  expect(nodeHref({ id: "b", path: "a/b.md" })).toBe("#/brain/a/b.md");
  expect(nodeHref({ id: "not yet", path: null })).toBe("#/brain/not%20yet");
});
