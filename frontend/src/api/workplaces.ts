import { useQuery } from "@tanstack/react-query";
import { api, body } from "./client";
import { refreshAtMost } from "./refresh";

const KEY = ["workplaces"];
const EVERY_MS = 2000;

export function refreshWorkplaces(): void {
  refreshAtMost(KEY, EVERY_MS);
}

export function useWorkplaces() {
  return useQuery({
    queryKey: KEY,
    queryFn: ({ signal }) => body(api.GET("/api/workplaces", { signal })),
  });
}
