import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { createStore, useStore } from "../store";
import { api, body, queryClient } from "./client";
import { refresh, refreshAtMost } from "./refresh";
import type { components } from "./schema";

type Schemas = components["schemas"];
export type Share = Schemas["Share"];
export type Extent = Pick<Share, "kind" | "path">;

const queryKey = ["shares"];
const EXPOSURE = "exposure";

/** The server keeps no link, so those made here are all that can be copied, until the page is reloaded. */
const links = createStore<ReadonlyMap<number, string>>(new Map());

export const useLink = (id: number | undefined) => useStore(links).get(id ?? 0);

export const refreshShares = () => refresh(queryClient, { queryKey });

export function refreshExposures(): void {
  for (const query of queryClient.getQueryCache().findAll({ queryKey: [EXPOSURE] })) {
    refreshAtMost(query.queryKey as string[], 1000);
  }
}

export function useShares() {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam: before, signal }) =>
      body(api.GET("/api/shares", { params: { query: { before } }, signal })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page.next,
  });
}

export function useExposure({ kind, path }: Extent) {
  return useQuery({
    queryKey: [EXPOSURE, kind, path],
    queryFn: ({ signal }) =>
      body(api.GET("/api/shares/preview", { params: { query: { kind, path } }, signal })),
    gcTime: 0,
  });
}

function keep({ share, url }: Schemas["ShareLink"]): Share {
  links.set(new Map(links.get()).set(share.id, url));
  refreshShares();
  return share;
}

const one = (id: number) => ({ path: { share_id: id } });

export const createShare = (wanted: Schemas["NewShare"]) =>
  body(api.POST("/api/shares", { body: wanted })).then(keep);

export const rotateShare = (id: number) =>
  body(api.POST("/api/shares/{share_id}/rotate", { params: one(id) })).then(keep);

export const setExpiry = (id: number, expiresAt: number | null) =>
  body(api.PATCH("/api/shares/{share_id}", { params: one(id), body: { expiresAt } })).then(refreshShares);

export const revokeShare = (id: number) =>
  body(api.DELETE("/api/shares/{share_id}", { params: one(id) })).then(refreshShares);
