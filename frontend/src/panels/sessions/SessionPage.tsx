import "./sessions.css";
import { ChartNoAxesGantt } from "lucide-react";
import { useSessionState } from "../../api/agents";
import { ApiError } from "../../api/client";
import { useTrace } from "../../api/traces";
import { BackLink } from "../../components/BackLink";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { href } from "../../routing";
import { formatMoment } from "../../time/moment";
import { Counts, State } from "../flows/SessionFacts";
import { TraceView } from "./TraceView";

export function SessionPage({ sessionId }: { sessionId: string }) {
  const query = useTrace(sessionId);
  const state = useSessionState(sessionId);
  const missing = query.error instanceof ApiError && [400, 404, 422].includes(query.error.status);
  const row = missing ? undefined : query.data?.session;
  return (
    <Page>
      <BackLink href={href("sessions")}>All sessions</BackLink>
      <PageHeader
        title={row ? (row.project ?? sessionId) : "Session"}
        summary={
          row && (
            <>
              {row.host} · {row.source} · {formatMoment(row.start)} · <Counts row={row} />
            </>
          )
        }
      >
        {row && <State state={state} ended={row.ended} />}
        {row && (
          <a className="button button-outline" href={href("flows", sessionId)}>
            <ChartNoAxesGantt />
            Flow
          </a>
        )}
      </PageHeader>
      {missing ? (
        <Empty title="No such session">
          <p>
            It may have been deleted. Check the link, or{" "}
            <a href={href("sessions")}>choose one from the list</a>.
          </p>
        </Empty>
      ) : (
        <Loaded query={query} what="the session">
          {(trace) => <TraceView trace={trace} state={state ?? "ended"} />}
        </Loaded>
      )}
    </Page>
  );
}
