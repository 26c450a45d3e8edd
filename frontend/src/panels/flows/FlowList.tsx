import { memo } from "react";
import { useSessionState } from "../../api/agents";
import { useFlows } from "../../api/flows";
import type { FlowRow } from "../../api/types";
import { Button } from "../../components/Button";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { href } from "../../routing";
import { Counts, State } from "./SessionFacts";
import { dayAndTime, took } from "./wording";

export function FlowList() {
  const flows = useFlows();
  return (
    <Page>
      <PageHeader title="Flows" summary="Each session as a timeline, the latest first" />
      <Loaded query={flows} what="the flows">
        {({ pages }) => {
          const rows = pages.flatMap((page) => page.sessions);
          return rows.length === 0 ? (
            <Empty title="No flows yet">
              <p>
                A session shows here from its first tool call. <a href={href("hosts")}>Join a machine</a>, and
                set an agent to work on it.
              </p>
            </Empty>
          ) : (
            <ul className="card flow-list" aria-label="Sessions">
              {rows.map((row) => (
                <Row key={row.sessionId} row={row} />
              ))}
            </ul>
          );
        }}
      </Loaded>
      {flows.isFetchNextPageError && (
        <p className="field-error show-more" role="alert">
          {flows.error.message}
        </p>
      )}
      {flows.hasNextPage && (
        <Button
          className="show-more"
          disabled={flows.isFetchingNextPage}
          onClick={() => flows.fetchNextPage()}
        >
          Show earlier sessions
        </Button>
      )}
    </Page>
  );
}

const Row = memo(function Row({ row }: { row: FlowRow }) {
  const state = useSessionState(row.sessionId);
  return (
    <li>
      <a href={href("flows", row.sessionId)}>
        <h2 className="truncate">{row.project ?? row.sessionId}</h2>
        <span className="flow-origin truncate">
          {row.host} · {row.source}
        </span>
        <span className="flow-prompt truncate">{row.prompt}</span>
        <Counts row={row} />
        <State state={state} ended={row.ended} />
        <span className="flow-when">
          {dayAndTime(row.start)} · {took(row.end - row.start)}
        </span>
      </a>
    </li>
  );
});
