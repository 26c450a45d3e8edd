import "./timeline.css";
import { ScrollText } from "lucide-react";
import { useMemo, useSyncExternalStore } from "react";
import { useSessionState } from "../../api/agents";
import { ApiError } from "../../api/client";
import { useFlow } from "../../api/flows";
import type { Flow } from "../../api/types";
import { BackLink } from "../../components/BackLink";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { href } from "../../routing";
import { onTick, serverNow } from "../../time/clock";
import { formatMoment } from "../../time/moment";
import { Legend } from "./Legend";
import { Moment } from "./Moment";
import { Cost, Counts, State } from "./SessionFacts";
import { Timeline } from "./Timeline";
import { Transport } from "./Transport";
import { lanesOf } from "./timeline/lanes";
import { scaleOf } from "./timeline/scale";
import { usePlayer } from "./usePlayer";

export function FlowPage({ sessionId }: { sessionId: string }) {
  const query = useFlow(sessionId);
  const state = useSessionState(sessionId);
  const row = query.data?.session;
  const missing = query.error instanceof ApiError && [400, 404, 422].includes(query.error.status);
  return (
    <Page>
      <BackLink href={href("flows")}>All flows</BackLink>
      <PageHeader
        title={missing || !row ? "Flow" : (row.project ?? sessionId)}
        summary={
          row &&
          !missing && (
            <>
              {row.host} · {row.source} · {formatMoment(row.start)} · <Counts row={row} />
              <Cost sessionId={sessionId} />
            </>
          )
        }
      >
        {row && !missing && <State state={state} ended={row.ended} />}
        {row && !missing && (
          <a className="button button-outline" href={href("sessions", sessionId)}>
            <ScrollText />
            Trace
          </a>
        )}
      </PageHeader>
      {missing ? (
        <Empty title="No such session">
          <p>
            Check the link, or <a href={href("flows")}>choose one from the list</a>.
          </p>
        </Empty>
      ) : (
        <Loaded query={query} what="the flow">
          {({ flow, session }) => {
            const inBackground = state === "idle" && flow.spans.some((span) => span.live);
            const live = !session.ended && (state === "running" || state === "blocked" || inBackground);
            return <Replay flow={flow} live={live} />;
          }}
        </Loaded>
      )}
    </Page>
  );
}

function Replay({ flow, live }: { flow: Flow; live: boolean }) {
  const now = useSyncExternalStore(onTick, () => (live ? Math.floor(serverNow() / 1000) * 1000 : null));
  const scale = useMemo(() => scaleOf(flow.segments, now), [flow.segments, now]);
  const lanes = useMemo(() => lanesOf(flow, scale, live), [flow, scale, live]);
  const player = usePlayer(scale, live);
  const rest = live ? "Now" : "At the end";
  return (
    <div className="flow">
      <section className="card flow-instrument" aria-label="Timeline">
        <Transport player={player} scale={scale} live={live} />
        <Timeline player={player} scale={scale} lanes={lanes} />
        <Legend />
      </section>
      <Moment lanes={lanes} time={player.time} title={player.playhead === null ? rest : "At the playhead"} />
    </div>
  );
}
