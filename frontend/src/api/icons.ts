import { useMutation, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { patchedQuery } from "./patched";
import type { Icons } from "./types";

const icons = patchedQuery<Icons, Icons>(queryClient, {
  key: "icons",
  fetch: (signal) => body(api.GET("/api/icons", { signal })),
  apply: (_data, all) => all,
  reuse: (cached, fresh) => (JSON.stringify(cached) === JSON.stringify(fresh) ? cached : fresh),
});

export const patchIcons = icons.receive;

export function useIcons() {
  return useQuery(icons.options);
}

/** A null icon gives the agent its default face back. */
export function useAssignIcon() {
  return useMutation({
    // One at a time, so that the last choice wins.
    scope: { id: "icons" },
    mutationFn: (choice: { agent: string; icon: string | null }) =>
      body(api.POST("/api/icons/assign", { body: choice })),
    // The reply may be older than an event that came before it.
    onSuccess: () => queryClient.invalidateQueries({ queryKey: icons.options.queryKey }),
  });
}
