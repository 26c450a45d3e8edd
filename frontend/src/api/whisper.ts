import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { refreshAtMost } from "./refresh";
import type { components } from "./schema";

type Schemas = components["schemas"];
/** The client widens a pair to a list. */
export type Weighed = Omit<Schemas["Weighed"], "highlights"> & { highlights: number[][] };
export type LoggedWhisper = Omit<Schemas["LoggedWhisper"], "candidates"> & { candidates: Weighed[] };
export type WhisperOutcome = LoggedWhisper["outcome"];
export type LogFilter = "all" | "spoke" | "quiet";

const FILTERS: readonly LogFilter[] = ["all", "spoke", "quiet"];
const logKey = (filter: LogFilter) => ["whisper", "log", filter];

export function refreshWhispers(): void {
  for (const filter of FILTERS) refreshAtMost(logKey(filter), 1000);
}

/** A trial changes nothing, so it is a query. It is not kept, as any edit could change it. */
export function useTrial(prompt: string, project: string) {
  return useQuery({
    queryKey: ["whisper", "trial", prompt, project],
    queryFn: ({ signal }) => body(api.POST("/api/whisper/trial", { body: { prompt, project }, signal })),
    enabled: prompt !== "",
    gcTime: 0,
  });
}

export function useWhisperLog(filter: LogFilter) {
  const spoke = filter === "all" ? undefined : filter === "spoke";
  return useInfiniteQuery({
    queryKey: logKey(filter),
    queryFn: ({ pageParam: before, signal }) =>
      body(api.GET("/api/whisper/log", { params: { query: { before, spoke } }, signal })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page.next ?? undefined,
  });
}

export function useVote({ kind, subject, words }: Weighed) {
  return useMutation({
    mutationFn: (helpful: boolean | null) =>
      body(api.POST("/api/whisper/feedback", { body: { kind, subject, words, helpful } })),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: ["whisper"] }),
  });
}

export function useWhisperProjects() {
  return useQuery({
    queryKey: ["whisper", "projects"],
    async queryFn({ signal }) {
      const [worked, memory] = await Promise.all([
        body(api.GET("/api/briefing/projects", { signal })),
        body(api.GET("/api/memory/overview", { signal })),
      ]);
      return { worked: worked.projects, withFacts: memory.projects };
    },
    gcTime: 0,
  });
}
