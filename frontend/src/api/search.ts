import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { NOTES } from "./notes";
import { refresh } from "./refresh";
import type { IndexStatus } from "./types";

export const FILTERS = ["folder", "tag", "type", "after", "before"] as const;

/** An empty filter is off. */
export type Search = Readonly<Record<"text" | (typeof FILTERS)[number], string>>;

const SEARCH = [NOTES, "search"];
const HITS = 30;
const SESSION_HITS = 15;
/** It travels in an address, whose length servers limit. */
const MAX_CHARACTERS = 500;

export const filtersOn = (search: Search): number => FILTERS.filter((name) => search[name]).length;
export const isBlank = (search: Search): boolean => !search.text.trim() && filtersOn(search) === 0;

/** The last hits stay until the next ones come, and a request that is overtaken is cancelled. */
export function useSearch(search: Search) {
  const query = {
    q: [...search.text.trimStart()].slice(0, MAX_CHARACTERS).join(""),
    limit: HITS,
    ...Object.fromEntries(FILTERS.filter((name) => search[name]).map((name) => [name, search[name]])),
  };
  const blank = isBlank(search);
  return useQuery({
    queryKey: [...SEARCH, "hits", query],
    queryFn: ({ signal }) => (blank ? null : body(api.GET("/api/search", { params: { query }, signal }))),
    placeholderData: keepPreviousData,
    // No event says that the embedding model has loaded.
    staleTime: 0,
  });
}

export function useSessionSearch(text: string) {
  const query = { q: [...text].slice(0, MAX_CHARACTERS).join(""), limit: SESSION_HITS };
  return useQuery({
    queryKey: ["session-search", query],
    queryFn: ({ signal }) =>
      text ? body(api.GET("/api/search/sessions", { params: { query }, signal })) : null,
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
}

/** A search for nothing still says whether meaning would be searched, and if not, why. */
export function useSearchMode() {
  return useQuery({
    queryKey: [...SEARCH, "mode"],
    queryFn: ({ signal }) => body(api.GET("/api/search", { signal })),
    staleTime: 0,
    refetchInterval: ({ state }) => state.data?.mode !== "hybrid" && 10_000,
  });
}

export function useRelated(ref: string) {
  return useQuery({
    queryKey: [...SEARCH, "related", ref],
    queryFn: ({ signal }) => body(api.GET("/api/related/{ref}", { params: { path: { ref } }, signal })),
  });
}

let wasIdle = false;

/** Search catches up after the graph. Not on every embedded batch, which would keep shuffling the hits. */
export function refreshSearch({ state, pendingEmbeddings }: IndexStatus): void {
  const idle = state === "idle";
  if (idle && (!wasIdle || pendingEmbeddings === 0)) refresh(queryClient, { queryKey: SEARCH });
  wasIdle = idle;
}
