import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { serverNow } from "../time/clock";
import { api, body, queryClient } from "./client";
import { refreshAtMost } from "./refresh";
import type { components } from "./schema";

export type Project = components["schemas"]["Project"];

const KEY = "project";
const PER_PAGE = 8;
/** 0 days is all time. */
const since = (days: number) => (days ? Math.round(serverNow()) - days * 86_400_000 : 0);

export function useProject(node: string, days: number) {
  return useQuery({
    queryKey: [KEY, "summary", String(days), node],
    queryFn: ({ signal }) =>
      body(api.GET("/api/project", { params: { query: { node, since: since(days) } }, signal })),
  });
}

export function useProjectSessions(node: string, days: number) {
  return useInfiniteQuery({
    queryKey: [KEY, "sessions", String(days), node],
    queryFn: ({ pageParam: after, signal }) => {
      const query = { node, since: since(days), limit: after ? 4 * PER_PAGE : PER_PAGE, after };
      return body(api.GET("/api/project/sessions", { params: { query }, signal }));
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
  });
}

export function refreshProjects(): void {
  for (const { queryKey } of queryClient.getQueryCache().findAll({ queryKey: [KEY] })) {
    refreshAtMost(queryKey as string[], 5000);
  }
}
