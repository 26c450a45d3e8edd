import { memo } from "react";
import { LaneGlyph } from "./LaneNames";
import { KindGlyph } from "./Legend";
import type { Item, Lane } from "./timeline/lanes";
import { momentAt } from "./timeline/replay";
import { KIND_LABELS } from "./wording";

/** Who was doing what at `time`. */
export const Moment = memo(function Moment({
  lanes,
  time,
  title,
}: {
  lanes: Lane[];
  time: number;
  title: string;
}) {
  const { prompt, agents } = momentAt(lanes, time);
  return (
    <section className="moment" aria-label="Who was doing what">
      <h2 className="eyebrow">{title}</h2>
      {prompt && <blockquote>{prompt.detail}</blockquote>}
      <ul>
        {agents.map(({ lane, calls, previous }) => (
          <Agent key={lane.id} lane={lane} call={calls.at(-1) ?? previous} underWay={calls.length} />
        ))}
      </ul>
    </section>
  );
});

const Agent = memo(function Agent(props: { lane: Lane; call: Item | null; underWay: number }) {
  const { lane, call, underWay } = props;
  const ending = call?.kind === "ok" ? "Last" : call && KIND_LABELS[call.kind];
  return (
    <li className="card" data-busy={underWay > 0}>
      <LaneGlyph lane={lane} />
      <p className="truncate">
        <b>{lane.name}</b> {lane.span?.description}
      </p>
      <p className="moment-call" title={call?.detail}>
        {call && underWay === 0 && call.kind !== "ok" && <KindGlyph kind={call.kind} />}
        <span className="truncate">
          {call ? `${underWay > 0 ? "" : `${ending}: `}${call.name} ${call.detail}` : "No call yet"}
        </span>
        {underWay > 1 && <span>+{underWay - 1}</span>}
      </p>
    </li>
  );
});
