import { useInfiniteQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { refresh } from "./refresh";
import type { components } from "./schema";
import type { VaultChange } from "./types";

export type ImportedDocument = components["schemas"]["ImportedDocument"];
export type Imported = components["schemas"]["Imported"];

const queryKey = ["documents"];
const PER_PAGE = 50;

const reload = () => refresh(queryClient, { queryKey });

export function refreshDocuments(change: VaultChange): void {
  if (change.files.some((path) => path.startsWith("@memory/documents/"))) reload();
}

export function useDocuments() {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam: offset, signal }) =>
      body(api.GET("/api/documents", { params: { query: { limit: PER_PAGE, offset } }, signal })),
    initialPageParam: 0,
    getNextPageParam: (page, _pages, offset) => (offset + PER_PAGE < page.total ? offset + PER_PAGE : null),
  });
}

export interface ImportOptions {
  source?: string;
  encoding?: string;
  beside?: boolean;
}

export function importDocument(file: File, options: ImportOptions): Promise<Imported> {
  return body(
    api.POST("/api/documents", {
      params: { query: { name: file.name, ...options } },
      headers: { "Content-Type": "application/octet-stream" },
      body: "",
      bodySerializer: () => file,
    }),
  ).finally(reload);
}

export function removeDocument(path: string) {
  return body(api.DELETE("/api/documents", { params: { query: { path } } })).finally(reload);
}
