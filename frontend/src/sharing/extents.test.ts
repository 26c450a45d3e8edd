import { expect, test } from "vitest";
import { allExtents } from "./extents";

test("folders come once each and before the notes, and memory's topics not at all", () => {
  const paths = ["a/b/x.md", "a/y.md", "top.md", "@memory/topic.md", "@memory/documents/d.md"];
  expect(allExtents(paths).map(({ kind, path }) => `${kind} ${path}`)).toEqual([
    "folder @memory/documents",
    "folder a",
    "folder a/b",
    "note @memory/documents/d.md",
    "note a/b/x.md",
    "note a/y.md",
    "note top.md",
  ]);
});
