import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { refresh } from "./refresh";

/** Heads the key of every query that any edit can change, through an embed, a link or a backlink. */
export const NOTES = "notes";
const MENTIONS_PER_PAGE = 30;

export function refreshNotes(): void {
  refresh(queryClient, { queryKey: [NOTES] });
}

/** `ref` is a path or an id. */
export function useNote(ref: string) {
  return useQuery({
    queryKey: [NOTES, "note", ref],
    queryFn: ({ signal }) => body(api.GET("/api/note/{ref}", { params: { path: { ref } }, signal })),
  });
}

export function useMentions(ref: string) {
  return useInfiniteQuery({
    queryKey: [NOTES, "mentions", ref],
    queryFn: ({ pageParam: offset, signal }) =>
      body(
        api.GET("/api/mentions/{ref}", {
          params: { path: { ref }, query: { limit: MENTIONS_PER_PAGE, offset } },
          signal,
        }),
      ),
    initialPageParam: 0,
    getNextPageParam: (page, _pages, offset) =>
      offset + MENTIONS_PER_PAGE < page.total ? offset + MENTIONS_PER_PAGE : null,
  });
}

export function useInbox() {
  return useQuery({
    queryKey: [NOTES, "inbox"],
    queryFn: ({ signal }) => body(api.GET("/api/inbox", { signal })),
  });
}
