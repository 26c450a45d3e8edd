import type { Session } from "../../../api/types";
import type { Touch } from "../../../api/use";

export type Heat = "hot" | "warm" | "dark";

const HOT_MS = 20_000;
export const WARM_MS = 90_000;
/** A session may say nothing for a long while as its subagents work. */
export const DELEGATED_MS = 900_000;

function warmFor(session: Session): number {
  return session.waiting > 0 ? DELEGATED_MS : WARM_MS;
}

/** `now` is on the server's clock, as `lastSeen` is. */
export function heatOf(session: Session, now: number): Heat {
  if (session.kind !== "work" || session.state === "ended" || session.state === "stale") return "dark";
  const silence = now - session.lastSeen;
  if (silence < HOT_MS) return "hot";
  return silence < warmFor(session) ? "warm" : "dark";
}

export function heatOfTouch({ at }: Touch, now: number): Heat {
  return now - at < HOT_MS ? "hot" : now - at < WARM_MS ? "warm" : "dark";
}

/** A blocked session stays live after its glow has gone, for as long as it waits. */
export function isLive(session: Session, now: number): boolean {
  return session.state === "blocked" || heatOf(session, now) !== "dark";
}

/** When silence alone will next change the heat of a session or a note, or null if it never will. */
export function nextCooling(
  sessions: readonly Session[],
  now: number,
  touches: readonly Touch[] = [],
): number | null {
  let next: number | null = null;
  for (const session of sessions) {
    const heat = heatOf(session, now);
    if (heat === "dark") continue;
    const at = session.lastSeen + (heat === "hot" ? HOT_MS : warmFor(session));
    next = Math.min(next ?? at, at);
  }
  for (const touch of touches) {
    const at = [touch.at + HOT_MS, touch.at + WARM_MS].find((each) => each > now);
    if (at !== undefined) next = Math.min(next ?? at, at);
  }
  return next;
}

export function hotter(a: Heat, b: Heat): Heat {
  return a === "hot" || b === "dark" ? a : b;
}
