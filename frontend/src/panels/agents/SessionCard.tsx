import { ChartNoAxesGantt, Server } from "lucide-react";
import { memo } from "react";
import type { Session } from "../../api/types";
import { Age } from "../../components/Age";
import { count } from "../../components/count";
import { StateGlyph } from "../../design/StateGlyph";
import { href } from "../../routing";
import { formatDuration } from "../../time/duration";
import { STATE_LABELS } from "./board";
import { SubagentTree } from "./SubagentTree";

export const SessionCard = memo(function SessionCard({ session }: { session: Session }) {
  const { state, host, source, model, kind, prompt, activity, subagents, startedAt, lastSeen } = session;
  const name = session.project ?? session.sessionId;
  const open = session.status === "active" && state !== "stale";
  return (
    <article className="card session" data-state={state} data-session={session.sessionId} aria-label={name}>
      <header>
        <h2 title={session.cwd ?? undefined}>
          <a className="truncate" href={href("sessions", session.sessionId)}>
            {name}
          </a>
          <a href={href("flows", session.sessionId)} title="Flow">
            <ChartNoAxesGantt role="img" aria-label="flow" />
          </a>
        </h2>
        <span className="session-state">
          <StateGlyph key={lastSeen} state={state} />
          {STATE_LABELS[state]}
        </span>
      </header>
      <p className="session-origin">
        <Server aria-label="Host" />
        <span className="truncate" title={model ?? undefined}>
          {[host, source, model, kind !== "work" && kind].filter(Boolean).join(" · ")}
        </span>
      </p>
      {prompt && <p className="session-prompt">{prompt}</p>}
      {activity && state !== "ended" && (
        <p className="session-activity" title={activity}>
          <span>{activity}</span>
        </p>
      )}
      {subagents.length > 0 && <SubagentTree subagents={subagents} open={open} />}
      <footer>
        <span>
          {count(session.toolCount, "tool")} · {count(session.promptCount, "prompt")}
          {session.errorCount > 0 && (
            <>
              {" · "}
              <span className="session-errors">{count(session.errorCount, "error")}</span>
            </>
          )}
        </span>
        <span>
          {open ? "open " : "ran "}
          {open ? <Age since={startedAt} /> : formatDuration(lastSeen - startedAt)}
          {" · seen "}
          <Age since={lastSeen} /> ago
        </span>
      </footer>
    </article>
  );
});
