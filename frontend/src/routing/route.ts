import type { GraphNode } from "../api/types";

/** `#/<panel>/<target>?<params>` */
export interface Route {
  panel: string;
  /** Decoded. In Brain, a note's path or a node's id. */
  target: string | null;
  params: Readonly<Record<string, string>>;
}

export type Params = Readonly<Record<string, string | null | undefined>>;

export const HOME_PANEL = "brain";

export function parseRoute(hash: string): Route {
  const [, path = "", query = ""] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const [panel, ...segments] = path.split("/");
  return {
    panel: panel || HOME_PANEL,
    target: segments.map(decode).join("/") || null,
    params: Object.fromEntries(new URLSearchParams(query)),
  };
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    // Typed by hand, such as "100%.md".
    return segment;
  }
}

/** The address of a view. Empty parameters are left out. */
export function href(panel: string, target: string | null = null, params: Params = {}): string {
  const path = target ? `/${target.split("/").map(encodeURIComponent).join("/")}` : "";
  const query = new URLSearchParams(
    Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1])),
  ).toString();
  return `#/${panel}${path}${query ? `?${query}` : ""}`;
}

export function nodeHref(node: Pick<GraphNode, "id" | "path">, params: Params = {}): string {
  return href("brain", node.path ?? node.id, params);
}
