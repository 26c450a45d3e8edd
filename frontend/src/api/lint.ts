import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api, body } from "./client";
import { refreshAtMost } from "./refresh";
import type { components } from "./schema";

export type LintPage = components["schemas"]["LintPage"];
export type LintRule = LintPage["rules"][number];
export type LintFinding = LintPage["findings"][number];

const KEY = ["lint"];
const PER_PAGE = 50;
/** The server keeps what it knows of agents' work for up to 5 s. */
const ACTIVITY_MS = 10_000;

export function useLintSummary() {
  return useQuery({
    queryKey: KEY,
    queryFn: ({ signal }) => body(api.GET("/api/lint", { params: { query: { limit: 0 } }, signal })),
  });
}

export function useLintFindings(rule: LintRule["id"]) {
  return useInfiniteQuery({
    queryKey: [...KEY, rule],
    queryFn: ({ pageParam: offset, signal }) =>
      body(api.GET("/api/lint", { params: { query: { rule, limit: PER_PAGE, offset } }, signal })),
    initialPageParam: 0,
    getNextPageParam: (page, _pages, offset) => (offset + PER_PAGE < page.total ? offset + PER_PAGE : null),
  });
}

export function refreshLint(): void {
  refreshAtMost(KEY, 1000);
}

let waiting = false;

export function refreshLintSoon(): void {
  if (waiting) return;
  waiting = true;
  setTimeout(() => {
    waiting = false;
    refreshLint();
  }, ACTIVITY_MS);
}
