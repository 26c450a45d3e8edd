import { StateGlyph } from "../../../design/StateGlyph";
import { useStore } from "../../../store";
import { STATE_LABELS } from "../../agents/board";
import type { Body } from "../model/scene";
import { WAYS } from "../model/ways";
import type { Sky } from "../sky/Sky";
import { CARD_ROWS } from "../view/card";

/** The part of a tooltip that says who is working there. */
export function Workers({ sky, body }: { sky: Sky; body: Body }) {
  const site = useStore(sky.traffic).sites.get(body);
  if (!site) return null;
  const rows = [
    ...site.sessions.map(({ sessionId, state, host, activity }) => ({
      key: sessionId,
      state,
      who: `${host} · ${STATE_LABELS[state]}`,
      what: activity,
    })),
    ...site.errands.map(({ session, subagent }) => ({
      key: `${session.sessionId}\n${subagent.id}`,
      state: "running" as const,
      who: `${session.host} · Working${session.project ? ` for ${session.project}` : ""}`,
      what: subagent.description,
    })),
    ...site.touches.map(({ host, how }) => ({
      key: `${host}\n${how}`,
      state: "running" as const,
      who: `${host} · ${WAYS[how]}`,
      what: null,
    })),
  ];
  return (
    // Read out with the rest of the tooltip, but not again at each event.
    <ul className="brain-workers" aria-live="off">
      {rows.slice(0, CARD_ROWS).map(({ key, state, who, what }) => (
        <li key={key}>
          <StateGlyph state={state} size={12} />
          <span className="truncate">{who}</span> {what && <span className="truncate">{what}</span>}
        </li>
      ))}
      {rows.length > CARD_ROWS && <li>and {rows.length - CARD_ROWS} more</li>}
    </ul>
  );
}
