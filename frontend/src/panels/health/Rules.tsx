import { Check, Minus } from "lucide-react";
import type { LintRule } from "../../api/lint";
import { formatNumber } from "../../components/count";
import { href } from "../../routing";
import { LEVELS } from "./wording";

export function Rules({ rules, chosen }: { rules: LintRule[]; chosen: LintRule }) {
  return (
    <nav className="health-rules" aria-label="Rules">
      {LEVELS.map(([level, heading]) => (
        <section key={level} data-level={level}>
          <h2>{heading}</h2>
          <ul>
            {rules
              .filter((rule) => rule.level === level)
              .map((rule) => (
                <li key={rule.id} data-clear={rule.count === 0 && !rule.skipped && rule !== chosen}>
                  <a href={href("health", rule.id)} aria-current={rule === chosen ? "page" : undefined}>
                    {rule.title}
                    <Tally rule={rule} />
                  </a>
                </li>
              ))}
          </ul>
        </section>
      ))}
    </nav>
  );
}

export function Tally({ rule }: { rule: LintRule }) {
  if (rule.skipped) return <Minus role="img" aria-label="not checked" />;
  if (rule.count === 0) return <Check className="health-passed" role="img" aria-label="none" />;
  return <b>{formatNumber(rule.count)}</b>;
}
