import { FILTERS, type Search } from "../api/search";
import type { Params } from "../routing/route";

/** Every parameter of `#/brain` that keeps notes lit: a search, or the ids in `lit`. */
export const LIGHT_PARAMS = ["find", ...FILTERS, "lit"] as const;

export function searchOf(params: Params): Search {
  const { find, folder, tag, type, after, before } = params;
  return {
    text: find ?? "",
    folder: folder ?? "",
    tag: tag ?? "",
    type: type ?? "",
    after: after ?? "",
    before: before ?? "",
  };
}

export const searchParams = ({ text, ...filters }: Search): Params => ({ find: text.trim(), ...filters });

// No id holds a line break, while any other separator may be part of one.
export const litParams = (ids: readonly string[]): Params => ({ lit: ids.join("\n") });
export const litOf = (lit: string | undefined): string[] | null => (lit ? lit.split("\n") : null);
