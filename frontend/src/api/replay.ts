import { skipToken, useQuery } from "@tanstack/react-query";
import { api, body } from "./client";
import type { components } from "./schema";

/** The client widens a pair to a list. */
export type Track = Omit<components["schemas"]["Track"], "heard"> & { heard: number[][] };
export type Replay = Omit<components["schemas"]["Replay"], "sessions"> & { sessions: Track[] };

/** One reply holds every moment of the window. */
export function useReplay(window: { from: number; to: number } | null) {
  return useQuery<Replay>({
    queryKey: ["replay", window?.from, window?.to],
    queryFn: window
      ? ({ signal }) => body(api.GET("/api/replay", { params: { query: window }, signal }))
      : skipToken,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 30_000,
  });
}
