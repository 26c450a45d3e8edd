import type { QueryClient, QueryFilters } from "@tanstack/react-query";
import { queryClient } from "./client";

/**
 * Marks queries as out of date, and fetches those on screen. A fetch under way may predate the news, so
 * another follows it. Cancelling it instead would starve the screen under a run of events.
 */
export function refresh(client: QueryClient, filters: QueryFilters = {}): void {
  for (const query of client.getQueryCache().findAll(filters)) {
    const invalidate = () =>
      client.invalidateQueries({ queryKey: query.queryKey, exact: true }, { cancelRefetch: false });
    const underWay = query.state.fetchStatus === "fetching" ? query.promise : undefined;
    void (underWay ? underWay.catch(() => null).then(invalidate) : invalidate());
  }
}

/** The queries that were refreshed a moment ago, and whether they have had news since. */
const resting = new Map<string, boolean>();

export function refreshAtMost(queryKey: string[], everyMs: number): void {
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
