import { useQuery } from "@tanstack/react-query";
import { api, body } from "./client";
import { refreshAtMost } from "./refresh";

const KEY = ["use"];

export function useNoteUse(enabled: boolean) {
  return useQuery({
    queryKey: KEY,
    queryFn: ({ signal }) => body(api.GET("/api/use", { signal })),
    enabled,
  });
}

export function refreshUse(): void {
  refreshAtMost(KEY, 10_000);
}
