import type { Job, Run, SlotState } from "../../api/crons";
import { formatNumber } from "../../components/count";
import { formatDuration } from "../../time/duration";
import { CLOCK, dateFormat } from "../../time/moment";

export const STATES: Record<SlotState, string> = {
  ok: "OK",
  failed: "Failed",
  "timed-out": "Timed out",
  lost: "Lost",
  missed: "Missed",
  skipped: "Skipped",
  cancelled: "Cancelled",
  queued: "Queued",
  running: "Running",
  checking: "Checking",
  coming: "To come",
};

export const AGENTS: Record<Job["agent"], string> = {
  "claude-code": "Claude Code",
  codex: "Codex",
  "gemini-cli": "Gemini CLI",
};

export const TRIGGERS: Record<Run["trigger"], string> = {
  schedule: "On schedule",
  manual: "Run now",
  "catch-up": "Catch-up",
};

export function whoRuns(job: Job): string {
  return job.kind === "ask" ? "Asks the vault" : `${AGENTS[job.agent]} on ${job.host ?? "the server"}`;
}

/** "11 OK, 1 timed out" */
export function tally(counts: Record<string, number>): string {
  return Object.entries(STATES)
    .filter(([state]) => counts[state])
    .map(
      ([state, word]) => `${formatNumber(counts[state] ?? 0)} ${state === "ok" ? word : word.toLowerCase()}`,
    )
    .join(", ");
}

export function countStates(states: readonly SlotState[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const state of states) counts[state] = (counts[state] ?? 0) + 1;
  return counts;
}

const SLOT = { weekday: "short", ...CLOCK } as const;

export const momentOf = dateFormat(SLOT);

/** With the zone's name, which tells apart the two passes of a repeated hour. */
export function momentIn(at: number, timeZone: string): string {
  const options = { ...SLOT, timeZoneName: "short" } as const;
  try {
    return dateFormat({ ...options, timeZone })(at);
  } catch {
    // A zone that the server knows and this browser does not.
    return dateFormat(options)(at);
  }
}

/** Null for a run that never began, or has not ended. */
export function lengthOf(run: Run): string | null {
  if (run.ms === null || run.state === "missed" || run.state === "skipped") return null;
  return run.ms < 1000 ? "under 1s" : formatDuration(run.ms);
}
