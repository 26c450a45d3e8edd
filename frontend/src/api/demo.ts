import { useMutation, useQuery } from "@tanstack/react-query";
import { api, body } from "./client";

/** Starting and removing the demo both send `sync`, which refetches this and all that it changed. */
export function useDemoPresent(): boolean {
  return useQuery({ queryKey: ["demo"], queryFn: () => body(api.GET("/api/demo")) }).data?.present ?? false;
}

export const usePlayDemo = () => useMutation({ mutationFn: () => body(api.POST("/api/demo")) });

export const useRemoveDemo = () => useMutation({ mutationFn: () => body(api.DELETE("/api/demo")) });
