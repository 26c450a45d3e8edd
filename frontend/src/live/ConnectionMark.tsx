import type { Connection } from "./stream";

export const CONNECTION_LABELS: Record<Connection, string> = {
  connecting: "Connecting",
  live: "Live",
  polling: "Polling",
  offline: "Offline",
};

export function ConnectionMark({ connection }: { connection: Connection }) {
  const color = { connecting: "--ink-faint", live: "--live", polling: "--accent", offline: "--danger" }[
    connection
  ];
  return (
    <svg
      width="20"
      height="20"
      viewBox="-10 -10 20 20"
      fill="none"
      style={{ color: `var(${color})` }}
      aria-hidden="true"
    >
      <circle
        r="7.5"
        stroke="currentColor"
        strokeDasharray={connection === "live" ? undefined : "2 2.7"}
        opacity="0.6"
      />
      {connection === "offline" ? (
        <path d="M-3-3L3 3M3-3L-3 3" stroke="currentColor" strokeWidth="1.5" />
      ) : (
        <circle r="3" fill="currentColor" />
      )}
    </svg>
  );
}
