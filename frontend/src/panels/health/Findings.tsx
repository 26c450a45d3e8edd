import { Orbit } from "lucide-react";
import { useState } from "react";
import { type LintFinding, type LintRule, useLintFindings } from "../../api/lint";
import { Command } from "../../components/Command";
import { formatNumber } from "../../components/count";
import { Loaded } from "../../components/Loaded";
import { NextPage } from "../../components/NextPage";
import { Empty } from "../../components/States";
import { litParams } from "../../palette/address";
import { href } from "../../routing";
import { Aligned } from "./AllClear";
import { REASONS, RELATED } from "./wording";

const RELATED_SHOWN = 3;

export function Findings({ rule, indexes }: { rule: LintRule; indexes: string[] }) {
  const query = useLintFindings(rule.id);
  const nodes = query.data?.pages[0]?.nodes ?? [];
  return (
    <section className="health-findings" aria-label={rule.title}>
      <header>
        <h2>{rule.title}</h2>
        {rule.count > 0 && nodes.length > 0 && (
          <a className="button button-outline" href={href("brain", null, litParams(nodes))}>
            <Orbit />
            Show on the graph
          </a>
        )}
        {rule.count > 0 && <p>{rule.advice}</p>}
        {rule.id === "unreachable" && !rule.skipped && <Files label="Index" paths={indexes} />}
      </header>
      {rule.skipped ? (
        <Empty title="Not checked">
          <p>{rule.skipped}</p>
        </Empty>
      ) : rule.count === 0 ? (
        <div className="state">
          <Aligned />
          <h2>None found</h2>
        </div>
      ) : (
        <Loaded query={query} what="the findings">
          {({ pages }) => (
            <>
              <ol className="card" aria-label="Findings">
                {keyed(pages.flatMap((page) => page.findings)).map(([key, finding]) => (
                  <Row key={key} finding={finding} />
                ))}
              </ol>
              <NextPage query={query} />
            </>
          )}
        </Loaded>
      )}
    </section>
  );
}

/** An edit between two pages can bring a finding twice. */
function keyed(findings: LintFinding[]): [string, LintFinding][] {
  return [...new Map(findings.map((one) => [JSON.stringify(one), one]))];
}

function Row({ finding }: { finding: LintFinding }) {
  const { rule, path, line, at, message, suggestions, related } = finding;
  const cut = path.lastIndexOf("/") + 1;
  const Place = isNote(path) ? "a" : "span";
  return (
    <li>
      <Place className="health-place" href={isNote(path) ? href("brain", path, { at }) : undefined}>
        <strong>{path.slice(cut)}</strong>{" "}
        <span>{[path.slice(0, cut), line && `line ${line}`].filter(Boolean).join(" · ")}</span>
      </Place>
      {/* The heading says all that there is to say of an orphan. */}
      {rule !== "orphan" && <p>{message}.</p>}
      {related.length > 0 && <Files label={RELATED[rule] ?? "See"} paths={related} />}
      {suggestions.map(({ text, reason }) => (
        <div key={text} className="health-suggestion">
          <Command label={`Copy ${text}`}>{text}</Command>
          {REASONS[reason]}
        </div>
      ))}
    </li>
  );
}

const isNote = (path: string) => path.toLowerCase().endsWith(".md");

function Files({ label, paths }: { label: string; paths: string[] }) {
  const [all, setAll] = useState(false);
  const shown = all ? paths : paths.slice(0, RELATED_SHOWN);
  return (
    <div className="health-files">
      {label}
      {shown.map((path) => (
        <a key={path} className="chip" href={isNote(path) ? href("brain", path) : undefined}>
          {path}
        </a>
      ))}
      {paths.length > RELATED_SHOWN && (
        <button type="button" className="chip" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Fewer" : `${formatNumber(paths.length - RELATED_SHOWN)} more`}
        </button>
      )}
    </div>
  );
}
