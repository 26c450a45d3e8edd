import { useQuery } from "@tanstack/react-query";
import { api, body } from "./client";

/** Sessions change a briefing as well as facts do, and no event says which project's. */
const FRESH = { staleTime: 0, refetchInterval: 15_000 };

export function useBriefedProjects() {
  return useQuery({
    queryKey: ["briefing", "projects"],
    queryFn: ({ signal }) => body(api.GET("/api/briefing/projects", { signal })),
    staleTime: 0,
  });
}

export function useBriefing(project: string) {
  return useQuery({
    queryKey: ["memory", "briefing", project],
    queryFn: ({ signal }) =>
      body(api.GET("/api/briefing/preview", { params: { query: { project } }, signal })),
    ...FRESH,
  });
}
