import { expect, test } from "vitest";
import { choicesOf } from "./choices";

test("the filters offer each parent folder and tag, and nothing of a node that is no note", () => {
  const nodes = [
    { path: "b/10/x.md", tags: ["sea/tide"], type: "lesson" },
    { path: "b/9/y.md", tags: ["sea"], type: "lesson" },
    { path: "top.md", tags: [], type: "root" },
    { path: null, tags: ["ghost"], type: "unresolved" },
  ];
  expect(choicesOf(nodes)).toEqual({
    folder: ["b", "b/9", "b/10"],
    tag: ["sea", "sea/tide"],
    type: ["lesson", "root"],
  });
});
