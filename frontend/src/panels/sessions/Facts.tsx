import "./facts.css";
import { Circle, CircleCheck, CircleDot, CircleSlash, Download, Trash2 } from "lucide-react";
import { exportUrl, useSessionFacts, useSummary } from "../../api/traces";
import type { SessionOverview, Trace, TraceSummary } from "../../api/types";
import { Button } from "../../components/Button";
import { Command } from "../../components/Command";
import { count, formatNumber } from "../../components/count";
import { setParams } from "../../routing";
import { ContextGauge } from "./ContextGauge";
import { Fact, Waiting } from "./Fact";
import { Files } from "./Files";
import { costText } from "./wording";

const STATUSES = {
  pending: { icon: Circle, label: "To do" },
  active: { icon: CircleDot, label: "In progress" },
  done: { icon: CircleCheck, label: "Done" },
  dropped: { icon: CircleSlash, label: "Dropped" },
};

export function Facts({ trace }: { trace: Trace }) {
  const { sessionId, host } = trace.session;
  const overview = useSessionFacts(sessionId);
  const summary = useSummary(sessionId);
  const resume = summary.data?.resume;
  return (
    <div className="facts">
      {summary.data && summary.data.plan.length > 0 && <Plan items={summary.data.plan} />}
      {summary.data ? (
        <ContextGauge context={summary.data.context} size={overview.data?.contextWindow ?? null} />
      ) : (
        <Waiting title="Context" query={summary} />
      )}
      {overview.data ? <Cost overview={overview.data} /> : <Waiting title="Cost" query={overview} />}
      <Files sessionId={sessionId} cwd={overview.data?.cwd ?? null} />
      {resume && (
        <Fact title="Resume" note={resume.shell === "powershell" ? `in PowerShell on ${host}` : `on ${host}`}>
          <Command>{resume.command}</Command>
        </Fact>
      )}
      <footer>
        <a className="button button-outline" href={exportUrl(sessionId)} download>
          <Download />
          Export as markdown
        </a>
        <Button
          className="trace-danger"
          variant="quiet"
          icon={Trash2}
          onClick={() => setParams({ sheet: "delete" })}
        >
          Delete
        </Button>
      </footer>
    </div>
  );
}

function Plan({ items }: { items: TraceSummary["plan"] }) {
  const done = items.filter((item) => item.status === "done").length;
  return (
    <Fact title="Plan" note={`${done} of ${items.length} done`}>
      <ol className="facts-plan">
        {items.map(({ text, status }, place) => {
          const { icon: Icon, label } = STATUSES[status];
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: an item has no identity but its place
            <li key={place} data-status={status}>
              <Icon role="img" aria-label={label} />
              {text}
            </li>
          );
        })}
      </ol>
    </Fact>
  );
}

function Cost({ overview }: { overview: SessionOverview }) {
  const { usage, costUsd, costComplete, costReported, model, unknownRows } = overview;
  const rows = Object.entries({
    Input: usage.input,
    "Cache read": usage.cacheRead,
    "Cache write": usage.cacheWrite,
    Output: usage.output,
  });
  const counted = rows.some(([, tokens]) => tokens > 0);
  const basis = costReported
    ? "reported by the agent"
    : costUsd === null
      ? "no known price"
      : "at list prices";
  return (
    <Fact title="Cost" note={model}>
      <p className="facts-figure">
        <b>{costText(costUsd, costComplete)}</b>
        {(counted || costReported) && basis}
      </p>
      {counted ? (
        <dl className="facts-table" aria-label="Tokens">
          {rows.map(([name, tokens]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{formatNumber(tokens)}</dd>
            </div>
          ))}
        </dl>
      ) : (
        <small>Tokens are counted from the transcript, and none have arrived.</small>
      )}
      {unknownRows > 0 && <small>{count(unknownRows, "transcript row")} not understood.</small>}
    </Fact>
  );
}
