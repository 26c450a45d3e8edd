import type { GraphNode } from "../api/types";

export type Choices = Record<"folder" | "tag" | "type", string[]>;

/** `a/b/c` also offers `a` and `a/b`, since a filter takes in what is nested under it. */
const withParents = (name: string) => name.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));

const { compare } = new Intl.Collator(undefined, { numeric: true });
const sorted = (names: string[]) => [...new Set(names)].filter(Boolean).sort(compare);

/** The folders, tags and types that the vault's notes have. */
export function choicesOf(nodes: readonly Pick<GraphNode, "path" | "tags" | "type">[]): Choices {
  const notes = nodes.filter((node) => node.path !== null);
  return {
    folder: sorted(notes.flatMap((note) => withParents(note.path ?? "").slice(0, -1))),
    tag: sorted(notes.flatMap((note) => note.tags.flatMap(withParents))),
    type: sorted(notes.map((note) => note.type)),
  };
}
