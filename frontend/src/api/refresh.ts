import type { QueryClient, QueryFilters } from "@tanstack/react-query";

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
