import { expect, test } from "vitest";
import { splitWarning } from "./warningLinks";

const PATHS = new Set(["note.md", "my notes/a note.md", "b/note.md"]);
const marked = (warning: string) =>
  splitWarning(warning, PATHS)
    .map(({ text, isPath }) => (isPath ? `<${text}>` : text))
    .join("");

test("a path with spaces is linked whole", () => {
  expect(marked("my notes/a note.md: bad YAML")).toBe("<my notes/a note.md>: bad YAML");
});

test("every known path is linked", () => {
  expect(marked('note.md and "b/note.md" share a name')).toBe('<note.md> and "<b/note.md>" share a name');
});

test("the tail of an unknown path is not mistaken for a note", () => {
  expect(marked("gone/note.md: unreadable")).toBe("gone/note.md: unreadable");
});
