import { useQuery } from "@tanstack/react-query";
import { api, body } from "./client";
import { refreshAtMost } from "./refresh";

/** What the graph can be sorted by, beyond what its nodes say. Each is fetched only while `enabled`. */
export function useCommunities(enabled: boolean) {
  return useQuery({
    queryKey: ["communities"],
    queryFn: ({ signal }) => body(api.GET("/api/graph/communities", { signal })),
    enabled,
  });
}

export function useDates(enabled: boolean) {
  return useQuery({
    queryKey: ["dates"],
    queryFn: ({ signal }) => body(api.GET("/api/graph/dates", { signal })),
    enabled,
  });
}

export function useSections(enabled: boolean) {
  return useQuery({
    queryKey: ["sections"],
    queryFn: ({ signal }) => body(api.GET("/api/graph/sections", { signal })),
    enabled,
  });
}

export function refreshFacets(): void {
  refreshAtMost(["communities"], 5000);
  refreshAtMost(["sections"], 2000);
  refreshDates();
}

/** Dates come from the search index, which catches up after the graph. */
export function refreshDates(): void {
  refreshAtMost(["dates"], 2000);
}
