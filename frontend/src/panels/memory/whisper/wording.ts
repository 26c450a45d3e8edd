import type { Weighed, WhisperOutcome } from "../../../api/whisper";
import { count } from "../../../components/count";

export const SILENCES: Record<Exclude<WhisperOutcome, "spoke">, { short: string; long: string }> = {
  acknowledgement: {
    short: "Acknowledgement",
    long: "The prompt only acknowledges, so nothing is looked for.",
  },
  command: {
    short: "Command",
    long: "The prompt is a command of the agent's own, so nothing is looked for.",
  },
  notification: { short: "Notification", long: "The agent sent this to itself, so nothing is looked for." },
  unrelated: { short: "Nothing relevant", long: "No fact or note is close enough to the prompt." },
  repeat: { short: "Told already", long: "The session already has everything that passed the gate." },
  late: { short: "Out of time", long: "The deadline passed, and the prompt went on without a whisper." },
  failed: { short: "Failed", long: "The search failed, and the prompt went on without a whisper." },
};

export const VERDICTS: Record<Weighed["verdict"], string> = {
  given: "Given",
  weak: "Below the gate",
  disliked: "Held back by feedback",
  outdone: "Outdone by a closer match",
  repeat: "Given earlier in the session",
  full: "No room left",
};

/** Such as "2 facts and 1 note". */
export function describeGiven(candidates: readonly Weighed[]): string {
  const given = candidates.filter((each) => each.verdict === "given");
  return (["fact", "note"] as const)
    .map((kind) => ({ kind, total: given.filter((each) => each.kind === kind).length }))
    .filter(({ total }) => total > 0)
    .map(({ kind, total }) => count(total, kind))
    .join(" and ");
}

export function projectName(key: string): string {
  return key.replace(/^dir:/, "");
}
