import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { patchedQuery, reuseItems } from "./patched";
import { refresh } from "./refresh";
import type { Approval, Decision, Need, NeedList } from "./types";

const needId = (need: Need) => need.id;
const reuse = (cached: NeedList, fresh: NeedList) => ({
  ...fresh,
  needs: reuseItems(cached.needs, fresh.needs, needId),
});

const needs = patchedQuery<NeedList, NeedList>(queryClient, {
  key: "needs",
  fetch: (signal) => body(api.GET("/api/needs", { signal })),
  apply: reuse,
  reuse,
});

export const patchNeeds = needs.receive;
export const refreshNeeds = () => refresh(queryClient, { queryKey: needs.options.queryKey });
export const refreshApprovals = () => refresh(queryClient, { queryKey: ["approvals"] });

export function useNeeds() {
  return useQuery(needs.options);
}

export function useDismiss() {
  return useMutation({
    mutationFn: (ids: string[]) => body(api.POST("/api/needs/dismiss", { body: { ids } })),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: needs.options.queryKey }),
  });
}

export function useApproval(id: number) {
  return useQuery({
    queryKey: ["approvals", id],
    queryFn: ({ signal }) =>
      body(api.GET("/api/approvals/{approval_id}", { params: { path: { approval_id: id } }, signal })),
  });
}

export function useApprovals() {
  return useInfiniteQuery({
    queryKey: ["approvals", "list"],
    queryFn: ({ pageParam: before, signal }) =>
      body(api.GET("/api/approvals", { params: { query: { before } }, signal })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page.next ?? undefined,
  });
}

/** The decision carries the nonce and the hash of the request that is on screen. */
export function useDecide({ id, nonce, inputHash }: Approval) {
  return useMutation({
    mutationFn: (choice: Pick<Decision, "decision" | "reason">) =>
      body(
        api.POST("/api/approvals/{approval_id}/decision", {
          params: { path: { approval_id: id } },
          body: { ...choice, nonce, inputHash },
        }),
      ),
    onSettled: () => queryClient.invalidateQueries({ queryKey: ["approvals"] }),
  });
}
