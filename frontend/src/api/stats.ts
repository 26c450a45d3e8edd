import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { refreshAtMost } from "./refresh";

const REFRESH_MS = 10_000;

export function useStats(days: number) {
  const query = { days, timezone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC" };
  return useQuery({
    queryKey: ["stats", String(days)],
    placeholderData: keepPreviousData,
    // No event says that the day has changed.
    refetchInterval: 300_000,
    async queryFn({ signal }) {
      const [stats, cost] = await Promise.all([
        body(api.GET("/api/stats", { params: { query }, signal })),
        body(api.GET("/api/cost", { params: { query }, signal })),
      ]);
      return { stats, cost };
    },
  });
}

export function refreshStats(): void {
  for (const { queryKey } of queryClient.getQueryCache().findAll({ queryKey: ["stats"] })) {
    refreshAtMost(queryKey.map(String), REFRESH_MS);
  }
}
