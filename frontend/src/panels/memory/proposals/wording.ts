import type { UpkeepAction } from "../../../api/upkeep";
import { count } from "../../../components/count";

export function describe({ kind, accepted, facts }: UpkeepAction): string {
  if (kind === "decay") return `Archived ${count(facts.length, "unused fact")}`;
  const [done, left] = {
    conflict: ["Settled a conflict", "Kept both sides of a conflict"],
    duplicate: ["Merged a duplicate", "Kept two facts apart"],
    cluster: [`Consolidated ${count(facts.length, "fact")}`, `Kept ${count(facts.length, "fact")} apart`],
    link: ["Linked a note", "Left a note unlinked"],
  }[kind] as [string, string];
  return accepted ? done : left;
}
