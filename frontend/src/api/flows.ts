import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { refresh } from "./refresh";
import type { BoardChange } from "./types";

const LIST = ["flows", "list"];
const flowKey = (sessionId: string) => ["flows", "session", sessionId];
const PER_PAGE = 50;
const LIST_EVERY_MS = 2000;
const FLOW_EVERY_MS = 600;

/** The queries that were refreshed a moment ago, and whether they have had news since. */
const resting = new Map<string, boolean>();

function refreshAtMost(queryKey: string[], everyMs: number): void {
  const name = queryKey.join("/");
  if (resting.has(name)) return void resting.set(name, true);
  if (queryClient.getQueryState(queryKey) === undefined) return;
  resting.set(name, false);
  refresh(queryClient, { queryKey });
  setTimeout(() => {
    const news = resting.get(name);
    resting.delete(name);
    if (news) refreshAtMost(queryKey, everyMs);
  }, everyMs);
}

export function refreshFlows({ sessions, removed }: BoardChange): void {
  refreshAtMost(LIST, LIST_EVERY_MS);
  for (const id of [...sessions.map((session) => session.sessionId), ...removed]) {
    refreshAtMost(flowKey(id), FLOW_EVERY_MS);
  }
}

export function useFlows() {
  return useInfiniteQuery({
    queryKey: LIST,
    queryFn: ({ pageParam: after, signal }) =>
      body(api.GET("/api/flows", { params: { query: { limit: PER_PAGE, after } }, signal })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
  });
}

export function useFlow(sessionId: string) {
  return useQuery({
    queryKey: flowKey(sessionId),
    queryFn: ({ signal }) =>
      body(api.GET("/api/flows/{sessionId}", { params: { path: { sessionId } }, signal })),
  });
}
