import type { LintFinding, LintPage, LintRule } from "../../api/lint";
import { count } from "../../components/count";

export const LEVELS = [
  ["fault", "Faults"],
  ["hint", "Hints"],
] as const;

export const REASONS: Record<LintFinding["suggestions"][number]["reason"], string> = {
  moved: "in another folder",
  spelling: "spelled differently",
  alias: "has this alias",
  title: "has this title",
  typo: "a likely typo",
  similar: "a similar name",
  link: "links the two",
};

/** What comes before a finding's other files. */
export const RELATED: Partial<Record<LintRule["id"], string>> = {
  conflict: "Original",
  "missing-note": "Also in",
  "duplicate-name": "Same name",
  "unlinked-pair": "Used with",
  unreachable: "Leads to",
};

export function summaryOf({ rules, notes }: LintPage): string {
  const found = LEVELS.map(([level]) => {
    const total = rules.reduce((sum, rule) => sum + (rule.level === level ? rule.count : 0), 0);
    return total > 0 && count(total, level);
  }).filter(Boolean);
  return found.length > 0
    ? `${found.join(" and ")} in ${count(notes, "note")}`
    : `${count(notes, "note")} checked`;
}
