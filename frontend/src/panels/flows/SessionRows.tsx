import { memo, type ReactNode } from "react";
import { useSessionState } from "../../api/agents";
import type { useFlows } from "../../api/flows";
import type { FlowRow } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { NextPage } from "../../components/NextPage";
import { href } from "../../routing";
import { formatMoment } from "../../time/moment";
import { Counts, State } from "./SessionFacts";
import { took } from "./wording";

interface SessionRowsProps {
  query: ReturnType<typeof useFlows>;
  /** Where a row leads. */
  panel: "flows" | "sessions";
  /** Shown when there are none. */
  children: ReactNode;
}

/** A paged list of sessions. */
export function SessionRows({ query, panel, children }: SessionRowsProps) {
  return (
    <>
      <Loaded query={query} what={`the ${panel}`}>
        {({ pages }) => {
          const rows = pages.flatMap((page) => page.sessions);
          return rows.length === 0 ? (
            children
          ) : (
            <ul className="card flow-list" aria-label="Sessions">
              {rows.map((row) => (
                <Row key={row.sessionId} row={row} panel={panel} />
              ))}
            </ul>
          );
        }}
      </Loaded>
      {query.isFetchNextPageError && (
        <p className="field-error show-more" role="alert">
          {query.error.message}
        </p>
      )}
      <NextPage query={query}>Show earlier sessions</NextPage>
    </>
  );
}

const Row = memo(function Row({ row, panel }: { row: FlowRow; panel: string }) {
  const state = useSessionState(row.sessionId);
  return (
    <li>
      <a href={href(panel, row.sessionId)}>
        <h2 className="truncate">{row.project ?? row.sessionId}</h2>
        <span className="flow-origin truncate">
          {row.host} · {row.source}
        </span>
        <span className="flow-prompt truncate">{row.prompt}</span>
        <Counts row={row} />
        <State state={state} ended={row.ended} />
        <span className="flow-when">
          {formatMoment(row.start)} · {took(row.end - row.start)}
        </span>
      </a>
    </li>
  );
});
