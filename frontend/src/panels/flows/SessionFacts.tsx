import { useSessionFacts } from "../../api/traces";
import type { FlowRow, SessionState } from "../../api/types";
import { count } from "../../components/count";
import { StateGlyph } from "../../design/StateGlyph";
import { STATE_LABELS } from "../agents/board";
import { costText } from "../sessions/wording";

/** `state` is the board's, which forgets old sessions. */
export function State({ state, ended }: { state: SessionState | undefined; ended: boolean }) {
  const shown = state ?? (ended ? "ended" : null);
  return (
    shown && (
      <span className="flow-state" data-state={shown}>
        <StateGlyph state={shown} />
        {STATE_LABELS[shown]}
      </span>
    )
  );
}

export function Counts({ row }: { row: FlowRow }) {
  return (
    <span className="flow-counts">
      {count(row.toolCount, "tool")}
      {row.agentCount > 0 && ` · ${count(row.agentCount, "subagent")}`}
      {row.errorCount > 0 && (
        <>
          {" · "}
          <span>{count(row.errorCount, "error")}</span>
        </>
      )}
    </span>
  );
}

export function Cost({ sessionId }: { sessionId: string }) {
  const facts = useSessionFacts(sessionId).data;
  return facts && facts.costUsd !== null && ` · ${costText(facts.costUsd, facts.costComplete)}`;
}
