import type { Fact } from "../../../api/memory";
import { href, type Params } from "../../../routing/route";

export const STATES: Record<Fact["state"], string> = {
  current: "Current",
  challenge: "Challenge",
  dismissed: "Dismissed",
  replaced: "Replaced",
  merged: "Merged",
  forgotten: "Forgotten",
  quarantined: "Quarantined",
  archived: "Archived",
  removed: "Deleted in its file",
};

/** What a list can also be filtered by. */
export const WIDER_STATES = { expired: "Expired", all: "Any state" };

export const AUTHORITIES: Record<Fact["authority"], string> = {
  human: "You",
  agent: "Agent",
  pulled: "Pulled",
};

export const factHref = (id: string) => href("memory", `facts/${id}`);
export const factsHref = (params: Params) => href("memory", "facts", params);
export const topicHref = (fact: Pick<Fact, "path">) => href("brain", `@memory/${fact.path}`);

/** The last part of a project's key, or all of it where another ends the same. */
export function projectName(key: string, among: readonly string[] = []): string {
  const whole = (each: string) => each.replace(/^dir:/, "");
  const last = (each: string) => whole(each).split("/").at(-1) || whole(each);
  return among.some((other) => other !== key && last(other) === last(key)) ? whole(key) : last(key);
}

export const hasExpired = (fact: Fact, now: number) => fact.expiresAt !== null && fact.expiresAt <= now;

/** Which sessions may be told a current fact without asking for it. */
export function reach(fact: Fact): "everywhere" | "project" | "nowhere" {
  if (fact.authority === "pulled") return "nowhere";
  if (fact.promoted || (fact.authority === "human" && !fact.project)) return "everywhere";
  return fact.project ? "project" : "nowhere";
}

/** What stands today in the place of a fact, following its corrections. */
export function standing(id: string, versions: readonly Fact[]): Fact | undefined {
  let fact = versions.find((version) => version.id === id);
  for (let left = versions.length; fact && fact.state !== "current" && left > 0; left--) {
    const next: string | null = fact.successorId;
    fact = versions.find((version) => version.id === next);
  }
  return fact?.state === "current" ? fact : undefined;
}

/** A date field's value for a moment, and the last second of such a day, both in the viewer's zone. */
export function dayOf(moment: number): string {
  const date = new Date(moment);
  const two = (number: number) => String(number).padStart(2, "0");
  return `${String(date.getFullYear()).padStart(4, "0")}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}

export const endOfDay = (day: string): number | null => (day ? new Date(`${day}T23:59:59`).getTime() : null);

const MAX_COMPARED = 400;

/** For each word of `text`, whether it lies outside the longest run of words shared with `other`. */
export function differingWords(text: readonly string[], other: readonly string[]): boolean[] {
  if (text.length > MAX_COMPARED || other.length > MAX_COMPARED) return text.map(() => false);
  const bare = (word: string) => word.toLowerCase().replace(/[.,;!]+$/, "");
  const [a, b] = [text.map(bare), other.map(bare)];
  const width = b.length + 1;
  const lengths = new Uint16Array((a.length + 1) * width);
  const shared = (i: number, j: number) => lengths[i * width + j] ?? 0;
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      lengths[i * width + j] =
        a[i] === b[j] ? shared(i + 1, j + 1) + 1 : Math.max(shared(i + 1, j), shared(i, j + 1));
  // Marking nearly every word would point at nothing.
  if (3 * shared(0, 0) < Math.max(a.length, b.length)) return text.map(() => false);
  const differs = text.map(() => true);
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) {
      differs[i++] = false;
      j++;
    } else if (shared(i + 1, j) >= shared(i, j + 1)) i++;
    else j++;
  }
  return differs;
}
