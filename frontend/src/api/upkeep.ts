import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { api, body } from "./client";
import { written } from "./memory";
import type { components } from "./schema";

type Schemas = components["schemas"];
export type Proposal = Schemas["Proposal"];
export type ProposalKind = Proposal["kind"];
export type Ruling = Schemas["Ruling"];
export type UpkeepAction = Schemas["UpkeepAction"];

const paging = {
  initialPageParam: undefined as number | undefined,
  getNextPageParam: (page: { next: number | null }) => page.next ?? undefined,
};

export function useProposals(kind?: ProposalKind) {
  return useInfiniteQuery({
    queryKey: ["memory", "proposals", kind],
    queryFn: ({ pageParam: before, signal }) =>
      body(api.GET("/api/upkeep/proposals", { params: { query: { kind, before } }, signal })),
    placeholderData: keepPreviousData,
    ...paging,
  });
}

export function useProposalCount(): number | undefined {
  const counts = useProposals().data?.pages[0]?.counts;
  return counts && Object.values(counts).reduce((sum, count) => sum + count, 0);
}

export const rule = (id: number, ruling: Ruling) =>
  written(body(api.POST("/api/upkeep/proposals/{id}/verdict", { params: { path: { id } }, body: ruling })));

export function useUpkeepActions() {
  return useInfiniteQuery({
    queryKey: ["memory", "upkeep-actions"],
    queryFn: ({ pageParam: before, signal }) =>
      body(api.GET("/api/upkeep/actions", { params: { query: { before } }, signal })),
    ...paging,
  });
}

export const undoAction = (id: number) =>
  written(body(api.POST("/api/upkeep/actions/{id}/undo", { params: { path: { id } } })));
