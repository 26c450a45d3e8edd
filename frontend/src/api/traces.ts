import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { refresh, refreshAtMost } from "./refresh";
import type { BoardChange, FilesChange, Trace, TraceDetail, TraceEntry } from "./types";

const LIST = ["sessions", "list"];
const keyOf = (sessionId: string, part: string) => ["sessions", "one", sessionId, part];
const PER_PAGE = 50;
const DETAILS_AT_ONCE = 40;
const EVERY_MS = { trace: 600, summary: 2000, facts: 2000 };
const FILES_EVERY_MS = 1000;
const LIST_EVERY_MS = 2000;

export function refreshSessions({ sessions, removed }: BoardChange): void {
  refreshAtMost(LIST, LIST_EVERY_MS);
  for (const id of [...sessions.map((session) => session.sessionId), ...removed]) {
    for (const [part, everyMs] of Object.entries(EVERY_MS)) refreshAtMost(keyOf(id, part), everyMs);
  }
}

/** The files and the kind of a step are worked out a moment after it. */
export function refreshSessionFiles({ sessions }: FilesChange): void {
  for (const id of sessions) {
    refreshAtMost(keyOf(id, "files"), FILES_EVERY_MS);
    refreshAtMost(keyOf(id, "trace"), EVERY_MS.trace);
  }
}

export function useSessions() {
  return useInfiniteQuery({
    queryKey: LIST,
    queryFn: ({ pageParam: after, signal }) =>
      body(api.GET("/api/sessions", { params: { query: { limit: PER_PAGE, after } }, signal })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    // A session that has left the board changes without an event.
    refetchOnMount: "always",
  });
}

/** The server leaves out the entries of each block that is already here. */
export function useTrace(sessionId: string) {
  const queryKey = keyOf(sessionId, "trace");
  return useQuery({
    queryKey,
    async queryFn({ signal }): Promise<Trace> {
      const held = queryClient.getQueryData<Trace>(queryKey)?.blocks ?? [];
      const have = held.map((block) => block.digest).join("");
      const params = { path: { sessionId }, query: { have: have.slice(0, 4000) || undefined } };
      const trace = await body(api.GET("/api/sessions/{sessionId}/trace", { params, signal }));
      return { ...trace, blocks: trace.blocks.map((block, at) => (!block.entries && held[at]) || block) };
    },
    refetchOnMount: "always",
  });
}

export function useSummary(sessionId: string) {
  return useQuery({
    queryKey: keyOf(sessionId, "summary"),
    queryFn: ({ signal }) =>
      body(api.GET("/api/sessions/{sessionId}/trace/summary", { params: { path: { sessionId } }, signal })),
    refetchOnMount: "always",
  });
}

export function useSessionFacts(sessionId: string) {
  return useQuery({
    queryKey: keyOf(sessionId, "facts"),
    queryFn: ({ signal }) =>
      body(api.GET("/api/sessions/{sessionId}", { params: { path: { sessionId } }, signal })),
    refetchOnMount: "always",
  });
}

export function useSessionFiles(sessionId: string) {
  return useQuery({
    queryKey: keyOf(sessionId, "files"),
    queryFn: ({ signal }) =>
      body(api.GET("/api/sessions/{sessionId}/files", { params: { path: { sessionId } }, signal })),
    refetchOnMount: "always",
  });
}

interface Batch {
  sessionId: string;
  keys: string[];
  reply: Promise<{ details: TraceDetail[] }>;
}

let gathering: Batch | null = null;

/** Rows that appear together share a request. */
async function fetchDetail(sessionId: string, key: string): Promise<TraceDetail | null> {
  if (gathering?.sessionId !== sessionId || gathering.keys.length >= DETAILS_AT_ONCE) {
    const keys: string[] = [];
    const reply = new Promise((resolve) => setTimeout(resolve)).then(() => {
      if (gathering?.keys === keys) gathering = null;
      const params = { path: { sessionId }, query: { key: keys } };
      return body(api.GET("/api/sessions/{sessionId}/trace/details", { params }));
    });
    gathering = { sessionId, keys, reply };
  }
  gathering.keys.push(key);
  return (await gathering.reply).details.find((detail) => detail.key === key) ?? null;
}

/** Fetched again whenever the entry itself changes. */
export function useDetail(sessionId: string, entry: TraceEntry, enabled = true) {
  return useQuery({
    queryKey: [...keyOf(sessionId, "detail"), entry],
    queryFn: () => fetchDetail(sessionId, entry.key),
    placeholderData: keepPreviousData,
    gcTime: 60_000,
    enabled,
  });
}

export function useMatches(sessionId: string, q: string) {
  return useQuery({
    queryKey: [...keyOf(sessionId, "find"), q],
    queryFn: ({ signal }) =>
      body(
        api.GET("/api/sessions/{sessionId}/trace/find", {
          params: { path: { sessionId }, query: { q } },
          signal,
        }),
      ),
    enabled: q !== "",
    gcTime: 0,
  });
}

export const exportUrl = (sessionId: string) =>
  `/api/sessions/${encodeURIComponent(sessionId)}/trace/markdown`;

export function useDeleteSession(sessionId: string) {
  return useMutation({
    mutationFn: () => body(api.DELETE("/api/sessions/{sessionId}", { params: { path: { sessionId } } })),
    onSuccess() {
      queryClient.removeQueries({ queryKey: ["sessions"] });
      refresh(queryClient, { queryKey: ["flows"] });
    },
  });
}
