import { useState } from "react";
import type { Subagent } from "../../api/types";
import { Age } from "../../components/Age";
import { count } from "../../components/count";
import { StateGlyph } from "../../design/StateGlyph";
import { AgentFace } from "../../faces/FaceGlyph";
import { agentKey } from "../../faces/faces";
import { formatDuration } from "../../time/duration";
import { subagentRows } from "./subagents";

const SHOWN_AT_FIRST = 4;
const DEEPEST_INDENT = 4;

/** `open` is false once the session is over: a subagent that never reported its end is then no longer live. */
export function SubagentTree({ subagents, open }: { subagents: Subagent[]; open: boolean }) {
  const [all, setAll] = useState(false);
  const rows = subagentRows(subagents);
  const folds = rows.length > SHOWN_AT_FIRST + 1;
  return (
    <div className="subagents">
      <ul aria-label="Subagents">
        {rows.slice(0, folds && !all ? SHOWN_AT_FIRST : undefined).map(({ subagent, depth }) => (
          <li
            key={subagent.id}
            data-depth={depth}
            style={{ marginLeft: Math.min(depth, DEEPEST_INDENT) * 16 }}
          >
            <Row subagent={subagent} open={open} />
          </li>
        ))}
      </ul>
      {folds && (
        <button type="button" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${rows.length} subagents`}
        </button>
      )}
    </div>
  );
}

function Row({ subagent, open }: { subagent: Subagent; open: boolean }) {
  const { type, description, status, background, toolCount, startedAt, endedAt } = subagent;
  const unfinished = open ? "running" : "stale";
  const state = status === "done" ? "ended" : unfinished;
  return (
    <>
      <StateGlyph state={state} size={13} />
      <AgentFace agent={agentKey(subagent)} />
      <span className="visually-hidden">{state === "stale" ? "unfinished" : status}: </span>
      <span
        className="truncate"
        title={[type, background && "in the background", description].filter(Boolean).join(" · ")}
      >
        <b>{type}</b> {description}
      </span>
      <span className="subagent-figures">
        {count(toolCount, "tool")}
        {state !== "stale" && " · "}
        {state === "running" && <Age since={startedAt} />}
        {state === "ended" && formatDuration((endedAt ?? startedAt) - startedAt)}
      </span>
    </>
  );
}
