import type { Host } from "../../api/types";
import { formatDuration } from "../../time/duration";

export function describeSkew(skewMs: number): string {
  if (skewMs === 0) return "In step";
  return `${formatDuration(Math.abs(skewMs))} ${skewMs > 0 ? "ahead" : "behind"}`;
}

/** Whether a join line downloads from an address that only the server's own machine can reach. */
export function isLoopback(command: string): boolean {
  const host = /https?:\/\/(\[[^\]]*\]|[^\s/:']+)/i.exec(command)?.[1] ?? "";
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/i.test(host);
}

export function isWindows(host: Pick<Host, "platform">): boolean {
  return /^win/i.test(host.platform ?? "");
}

export function updateCommand(host: Pick<Host, "platform">): string {
  return isWindows(host)
    ? String.raw`py "$HOME\.armillary\companion.pyz" update`
    : "python3 ~/.armillary/companion.pyz update";
}

/** A machine that is known under another name takes the invited name, and keeps its own id. */
export function invitedHost(hosts: readonly Host[], invitation: { hostId: number; name: string }) {
  return (
    hosts.find((host) => host.id === invitation.hostId) ??
    hosts.find((host) => host.name === invitation.name.normalize("NFC"))
  );
}
