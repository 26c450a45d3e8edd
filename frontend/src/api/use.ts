import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { refreshAtMost } from "./refresh";
import type { components } from "./schema";

type Schemas = components["schemas"];
export type Touch = Schemas["Touch"];
export type How = Touch["how"];
export type NoteUsers = Schemas["NoteUsers"];

const ALL = ["use", "all"];
const RECENT = ["use", "recent"];
const OF_NOTE = ["use", "note"];
const PER_PAGE = 5;

export function useNoteUse(enabled: boolean) {
  return useQuery({
    queryKey: ALL,
    queryFn: ({ signal }) => body(api.GET("/api/use", { signal })),
    enabled,
  });
}

export function useRecentUse(enabled: boolean) {
  return useQuery({
    queryKey: RECENT,
    queryFn: ({ signal }) => body(api.GET("/api/use/recent", { signal })),
    enabled,
  });
}

export function useNoteUsers(note: string) {
  return useInfiniteQuery({
    queryKey: [...OF_NOTE, note],
    queryFn: ({ pageParam: after, signal }) => {
      const query = { limit: after ? 4 * PER_PAGE : PER_PAGE, after };
      return body(api.GET("/api/use/note/{note}", { params: { path: { note }, query }, signal }));
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
  });
}

let copies = "";

/** Hosts are heard of every few seconds, but only a change of where their copies are can change any use. */
export function refreshUseOfCopies(hosts: readonly { id: number; vault: string | null }[]): void {
  const before = copies;
  copies = JSON.stringify(hosts.filter(({ vault }) => vault).map(({ id, vault }) => [id, vault]));
  if (copies !== before) refreshUse();
}

export function refreshUse(): void {
  refreshAtMost(ALL, 10_000);
  refreshAtMost(RECENT, 1000);
  for (const { queryKey } of queryClient.getQueryCache().findAll({ queryKey: OF_NOTE })) {
    refreshAtMost(queryKey as string[], 3000);
  }
}
