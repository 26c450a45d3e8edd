import type { Extent } from "../api/shares";

/** Memory's topics are never shown to a guest. Imported documents may be. */
export const isShareable = (path: string) =>
  !path.startsWith("@memory/") || path.startsWith("@memory/documents/");

/** The note, then each folder that holds it, the nearest first. */
export function extentsAround(path: string): Extent[] {
  const names = path.split("/");
  const folders = names.slice(1).map((_, at) => names.slice(0, -1 - at).join("/"));
  return [{ kind: "note", path }, ...folders.map((each): Extent => ({ kind: "folder", path: each }))];
}

/** Every folder that holds one of these notes, and then the notes. */
export function allExtents(paths: readonly string[]): Extent[] {
  const found = new Map(
    paths
      .filter(isShareable)
      .flatMap(extentsAround)
      .map((extent) => [extent.path, extent]),
  );
  found.delete("@memory");
  return [...found.values()].sort((a, b) => a.kind.localeCompare(b.kind) || (a.path < b.path ? -1 : 1));
}
