import "./sessions.css";
import { ArrowLeft, ChartNoAxesGantt } from "lucide-react";
import { useSessionState } from "../../api/agents";
import { ApiError } from "../../api/client";
import { useTrace } from "../../api/traces";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { href } from "../../routing";
import { Counts, State } from "../flows/SessionFacts";
import { dayAndTime } from "../flows/wording";
import { TraceView } from "./TraceView";

export function SessionPage({ sessionId }: { sessionId: string }) {
  const query = useTrace(sessionId);
  const state = useSessionState(sessionId);
  const missing = query.error instanceof ApiError && [400, 404, 422].includes(query.error.status);
  const row = missing ? undefined : query.data?.session;
  return (
    <Page>
      <PageHeader
        title={row ? (row.project ?? sessionId) : "Session"}
        summary={
          row && (
            <>
              {row.host} · {row.source} · {dayAndTime(row.start)} · <Counts row={row} />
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
        <a className="button button-outline" href={href("sessions")}>
          <ArrowLeft />
          All sessions
        </a>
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
