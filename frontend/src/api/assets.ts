import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api, body } from "./client";
import { NOTES } from "./notes";
import type { components } from "./schema";

export type AssetNote = components["schemas"]["AssetNote"];
export type AssetCopy = components["schemas"]["AssetCopy"];
export type Difference = components["schemas"]["Difference"];

const DIFFERENCES_PER_PAGE = 50;

/** A scanned skill, agent or command. Without `copy`, its most common text. */
export function useAsset(ref: string, copy?: string) {
  return useQuery({
    queryKey: [NOTES, "asset", ref, copy],
    queryFn: async ({ signal }) => {
      const note = await body(
        api.GET("/api/note/{ref}", { params: { path: { ref }, query: { copy } }, signal }),
      );
      if (!("copies" in note)) throw new Error("A note of the vault now has this name.");
      return note;
    },
    placeholderData: keepPreviousData,
  });
}

export function useDifferences() {
  return useInfiniteQuery({
    queryKey: [NOTES, "differences"],
    queryFn: ({ pageParam: offset, signal }) =>
      body(
        api.GET("/api/differences", { params: { query: { limit: DIFFERENCES_PER_PAGE, offset } }, signal }),
      ),
    initialPageParam: 0,
    getNextPageParam: (page, _pages, offset) =>
      offset + DIFFERENCES_PER_PAGE < page.total ? offset + DIFFERENCES_PER_PAGE : null,
  });
}

/** Of every host. */
export function useMemoryFolders() {
  return useQuery({
    queryKey: [NOTES, "memory-folders"],
    queryFn: async ({ signal }) => {
      const folders: components["schemas"]["MemoryFolder"][] = [];
      for (;;) {
        const query = { offset: folders.length };
        const page = await body(api.GET("/api/memory-folders", { params: { query }, signal }));
        folders.push(...page.folders);
        if (folders.length >= page.total) return folders;
      }
    },
  });
}
