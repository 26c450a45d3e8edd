import "./now.css";
import { ChevronDown, PanelTop } from "lucide-react";
import { memo, type ReactNode, useEffect, useId, useRef, useState } from "react";
import type { Session } from "../../../api/types";
import { count } from "../../../components/count";
import { Segmented } from "../../../components/Segmented";
import { StateGlyph } from "../../../design/StateGlyph";
import { AgentFace } from "../../../faces/FaceGlyph";
import { agentKey } from "../../../faces/faces";
import { href, navigate } from "../../../routing";
import { STATE_LABELS } from "../../agents/board";
import type { Body } from "../model/scene";
import { useWindow } from "../past/usePast";
import { useMotionChoice } from "../sky/motion";
import type { Sky } from "../sky/Sky";
import { rowsOf, type Traffic, type Visible } from "../traffic/survey";
import { useTraffic } from "../traffic/useTraffic";
import { CardDialog } from "./CardDialog";

const MAX_ROWS = 30;
const MAX_CREW = 6;
const MOTIONS = [
  { value: "on", label: "On" },
  { value: "auto", label: "Auto" },
  { value: "off", label: "Off" },
] as const;

/** A card shows the present, so from the past a row leads to the whole session. */
const openSession = (sessionId: string) => navigate(href("sessions", sessionId));

/** Runs the live marks, and says in words what they show. It starts folded where it would cover the sky. */
export function Now({ sky, reading, ...visible }: Visible & { sky: Sky | null; reading: boolean }) {
  const id = useId();
  const { traffic, loading, error } = useTraffic(sky, visible);
  const past = useWindow() !== null;
  const name = past ? "Then" : "Now";
  const motion = useMotionChoice();
  const [chosen, setChosen] = useState<boolean | null>(null);
  const [card, setCard] = useState<string | null>(null);
  const { listed, hidden } = traffic;
  const roomy = !reading && matchMedia("(min-aspect-ratio: 7/5) and (min-width: 1200px)").matches;
  const open = chosen ?? (roomy && listed.length > 0);
  const unlisted = Math.max(0, listed.length - MAX_ROWS);

  return (
    <>
      <section className="brain-now" aria-label={name} data-covers="" data-open={open ? "" : undefined}>
        <button type="button" aria-expanded={open} aria-controls={id} onClick={() => setChosen(!open)}>
          <b>{name}</b> {error ? "unknown" : loading ? "…" : <Tally traffic={traffic} past={past} />}
          <ChevronDown />
        </button>
        <div id={id} hidden={!open}>
          {open && sky && listed.length > 0 && (
            <ul>
              {rowsOf(traffic, MAX_ROWS).map((session) => (
                <Row
                  key={session.sessionId}
                  sky={sky}
                  session={session}
                  bodies={visible.scene.byId}
                  past={past}
                  onCard={past ? openSession : setCard}
                />
              ))}
            </ul>
          )}
          {error && <p>The sessions did not load. {error.message}</p>}
          {!error && !loading && listed.length + hidden.length === 0 && (
            <p>
              {past ? (
                "No agent was at work at this moment."
              ) : (
                <>
                  A project lights up while an agent works in it. <a href={href("agents")}>See the board</a>
                </>
              )}
            </p>
          )}
          {unlisted + hidden.length > 0 && (
            <p>
              <a href={href(past ? "sessions" : "agents")}>
                {[unlisted > 0 && `${unlisted} more`, hidden.length > 0 && `${hidden.length} hidden here`]
                  .filter(Boolean)
                  .join(", ")}
              </a>
            </p>
          )}
          <footer>
            <span aria-hidden="true">Motion</span>
            <Segmented label="Motion" value={motion.choice} options={MOTIONS} onChange={motion.choose} />
          </footer>
        </div>
      </section>
      {card !== null && <CardDialog sessionId={card} onClose={() => setCard(null)} />}
    </>
  );
}

function Tally({ traffic: { listed, hidden }, past }: { traffic: Traffic; past: boolean }) {
  const all = [...listed, ...hidden];
  const blocked = all.filter(({ state }) => state === "blocked").length;
  return (
    <>
      <span data-live={all.length > 0 ? "" : undefined}>
        {all.length > 0 ? `${all.length} ${past ? "active" : "live"}` : "quiet"}
      </span>{" "}
      <span role="status" aria-live={past ? "off" : undefined}>
        {blocked > 0 && (
          <>
            <StateGlyph state="blocked" size={11} />
            {blocked} blocked
          </>
        )}
      </span>
    </>
  );
}

interface RowProps {
  sky: Sky;
  session: Session;
  bodies: ReadonlyMap<string, Body>;
  past: boolean;
  onCard(sessionId: string): void;
}

const Row = memo(function Row({ sky, session, bodies, past, onCard }: RowProps) {
  const { state, host, activity, nodeId, sessionId } = session;
  const body = bodies.get(nodeId ?? "");
  const name = body?.node.title ?? session.project ?? sessionId;
  const crew = session.subagents.filter(({ status }) => status === "working");
  return (
    <li data-state={state}>
      <StateGlyph state={state} size={13} />
      <div>
        <Lead sky={sky} body={body} className="brain-now-name">
          <span className="truncate">{name}</span>
        </Lead>
        <small className="truncate" title={activity ?? undefined}>
          <span className={state === "running" ? "visually-hidden" : "brain-now-state"}>
            {STATE_LABELS[state]}
            {" · "}
          </span>
          {host}
          {state !== "idle" && activity && ` · ${activity}`}
        </small>
        {crew.length > 0 && (
          <div className="brain-now-crew">
            <span className="visually-hidden">{count(crew.length, "subagent")} at work:</span>
            {crew.slice(0, MAX_CREW).map((subagent) => (
              <Lead key={subagent.id} sky={sky} body={bodies.get(subagent.nodeId ?? "")}>
                <AgentFace agent={agentKey(subagent)} />
                <span className="truncate">{subagent.type}</span>
              </Lead>
            ))}
            {crew.length > MAX_CREW && <span>+{crew.length - MAX_CREW}</span>}
          </div>
        )}
      </div>
      <button
        type="button"
        aria-label={`${past ? "Session" : "Card"} of ${name} on ${host}`}
        title={past ? "Open its session" : "Show its card"}
        onClick={() => onCard(sessionId)}
      >
        <PanelTop />
      </button>
    </li>
  );
});

interface LeadProps {
  sky: Sky;
  body: Body | undefined;
  className?: string;
  children: ReactNode;
}

/** Leads to a body, if there is one. */
function Lead({ sky, body, ...rest }: LeadProps) {
  const pointing = useRef(false);
  // A button that goes away under the pointer is told of no leaving.
  useEffect(() => () => void (pointing.current && sky.point(null)), [sky]);
  if (!body) return <span {...rest} />;
  const point = (id: string | null) => {
    pointing.current = id !== null;
    sky.point(id);
  };
  return (
    <button
      type="button"
      onPointerEnter={() => point(body.id)}
      onPointerLeave={() => point(null)}
      onClick={() => {
        point(null);
        sky.content.onChoose(body);
      }}
      {...rest}
    />
  );
}
