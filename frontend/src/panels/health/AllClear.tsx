import type { LintPage } from "../../api/lint";
import { Tally } from "./Rules";

const ORBITS = [20, 36, 52];

/** Every body in its place: the orbits of the other states, in conjunction. */
export function Aligned() {
  return (
    <svg className="rings health-aligned" viewBox="-60 -60 120 120" aria-hidden="true">
      <circle className="rings-scale" r="56" pathLength="72" />
      <circle className="rings-core" r="4.5" />
      {ORBITS.map((radius) => (
        <g key={radius}>
          <circle r={radius} />
          <circle className="rings-body" cy={-radius} r={1.8 + radius / 40} />
        </g>
      ))}
    </svg>
  );
}

export function AllClear({ report }: { report: LintPage }) {
  return (
    <div className="state health-clear">
      <Aligned />
      <h2>All clear</h2>
      <p>
        Nothing needs mending. This page follows the vault as you write, and <code>armillary lint</code> runs
        the same checks in a terminal.
      </p>
      <ul aria-label="Rules">
        {report.rules.map((rule) => (
          <li key={rule.id}>
            <Tally rule={rule} />
            {rule.title}
          </li>
        ))}
      </ul>
      {report.rules
        .filter((rule) => rule.skipped)
        .map((rule) => (
          <p key={rule.id} className="health-aside">
            {rule.title} were not looked for. {rule.skipped}
          </p>
        ))}
    </div>
  );
}
