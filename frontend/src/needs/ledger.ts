import type { Need } from "../api/types";

/** What this browser knows of each need, by id. Its tabs share one. */
export type Ledger = Record<string, { first: number; last: number; told: boolean }>;

export const GRACE_MS = 4000;
/** Some ids come back, such as that of a service that goes down again. */
export const FORGOTTEN_AFTER_MS = 60_000;

/** The next ledger, and the needs to announce now. One that the person has had on screen is never announced. */
export function settle(ledger: Ledger, needs: Need[], now: number, watched: boolean): [Ledger, Need[]] {
  const next = Object.fromEntries(
    Object.entries(ledger).filter(([, entry]) => now - entry.last < FORGOTTEN_AFTER_MS),
  );
  const due: Need[] = [];
  for (const need of needs) {
    const { first, told } = ledger[need.id] ?? { first: now, told: false };
    const ripe = !told && !watched && !need.demo && now - first >= GRACE_MS;
    if (ripe) due.push(need);
    next[need.id] = { first, last: now, told: told || watched || ripe };
  }
  return [next, due];
}
