import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api, body } from "./client";
import { refreshAtMost } from "./refresh";
import type { BoardChange } from "./types";

const LIST = ["flows", "list"];
const flowKey = (sessionId: string) => ["flows", "session", sessionId];
const PER_PAGE = 50;
const LIST_EVERY_MS = 2000;
const FLOW_EVERY_MS = 600;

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
