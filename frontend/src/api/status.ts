import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { patchedQuery } from "./patched";
import type { IndexStatus, Status } from "./types";

const status = patchedQuery<Status, IndexStatus>(queryClient, {
  key: "status",
  fetch: () => body(api.GET("/api/status")),
  apply: (data, index) => ({ ...data, index }),
  reuse: (_cached, fresh) => fresh,
});

export const patchIndexStatus = status.receive;

/** No event tells of a service that died, so this one query polls. */
export function useStatus() {
  return useQuery(queryOptions({ ...status.options, refetchInterval: 20_000 }));
}
