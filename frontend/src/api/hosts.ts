import { useMutation, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { patchedQuery } from "./patched";
import type { HostList } from "./types";

const hosts = patchedQuery<HostList, HostList>(queryClient, {
  key: "hosts",
  fetch: (signal) => body(api.GET("/api/hosts", { signal })),
  apply: (_data, all) => all,
  reuse: (_cached, fresh) => fresh,
});

export const patchHosts = hosts.receive;

const reload = () => queryClient.invalidateQueries({ queryKey: hosts.options.queryKey });

export function useHosts() {
  return useQuery(hosts.options);
}

/** The name of a known host invites it again. */
export function useInviteHost() {
  return useMutation({
    async mutationFn(name: string) {
      const invitation = await body(api.POST("/api/hosts", { body: { name } }));
      await reload();
      const known = queryClient.getQueryData(hosts.options.queryKey)?.hosts;
      const joinedBefore = known?.find((host) => host.id === invitation.hostId)?.joinedAt ?? null;
      return { ...invitation, name, joinedBefore };
    },
  });
}

export function useRenameHost(id: number) {
  return useMutation({
    mutationFn: (name: string) =>
      body(api.PATCH("/api/hosts/{host_id}", { params: { path: { host_id: id } }, body: { name } })),
    onSuccess: reload,
  });
}

export function useRevokeHost(id: number) {
  return useMutation({
    mutationFn: () => body(api.DELETE("/api/hosts/{host_id}", { params: { path: { host_id: id } } })),
    onSuccess: reload,
  });
}
