import { useSyncExternalStore } from "react";
import { onTick, serverNow } from "../time/clock";
import { formatDuration } from "../time/duration";
import { CLOCK, dateFormat } from "../time/moment";

const exact = dateFormat({ ...CLOCK, second: "2-digit" });

/** The time since `since`, in epoch milliseconds. It renders again only when its text changes. */
export function Age({ since }: { since: number }) {
  const text = useSyncExternalStore(onTick, () => formatDuration(serverNow() - since));
  return (
    <time dateTime={new Date(since).toISOString()} title={exact(since)}>
      {text}
    </time>
  );
}
