import { MessageSquareText } from "lucide-react";
import { memo } from "react";
import { Mark } from "../../design/Mark";
import { AgentFace } from "../../faces/FaceGlyph";
import { agentKey } from "../../faces/faces";
import type { Lane } from "./timeline/lanes";
import { ROW } from "./timeline/marks";

const DEEPEST_INDENT = 4;

export function LaneGlyph({ lane }: { lane: Lane }) {
  return (
    <span className="lane-glyph" data-lane={lane.id}>
      {lane.span && <AgentFace agent={agentKey(lane.span)} size={28} />}
      {!lane.span && (lane.id === "main" ? <Mark /> : <MessageSquareText />)}
    </span>
  );
}

export const LaneNames = memo(function LaneNames({ lanes }: { lanes: Lane[] }) {
  return (
    <ul className="lane-names">
      {lanes.map((lane) => (
        <li
          key={lane.id}
          data-depth={lane.depth}
          style={{ height: ROW, marginLeft: `${Math.min(lane.depth, DEEPEST_INDENT)}em` }}
          title={lane.span ? [lane.name, lane.span.description].filter(Boolean).join(" · ") : undefined}
        >
          <LaneGlyph lane={lane} />
          <span>
            <b className="truncate">{lane.name}</b>
            {lane.span?.description && <span className="truncate">{lane.span.description}</span>}
          </span>
        </li>
      ))}
    </ul>
  );
});
