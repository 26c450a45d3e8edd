import { memo } from "react";
import type { Axis } from "./timeline/axis";
import { type Lane, MAIN_ROW, PROMPT_ROW } from "./timeline/lanes";
import { jointsOf, marksOf, middleOf, ROW, spread } from "./timeline/marks";
import type { Ruler } from "./timeline/view";

const LEAST_ROOM_FOR_WORDS = 44;

interface PlotProps {
  lanes: Lane[];
  ruler: Ruler;
  axis: Axis;
  firstRow: number;
  lastRow: number;
}

/** A few paths for each lane in sight, so that its cost follows the pixels and not the calls. */
export const Plot = memo(function Plot({ lanes, ruler, axis, firstRow, lastRow }: PlotProps) {
  const height = lanes.length * ROW;
  const { spawns, returns } = jointsOf(lanes, ruler);
  const prompts = (lanes[PROMPT_ROW]?.items ?? []).map((item, index) => ({
    index,
    item,
    x: ruler.x(item.from),
  }));
  const seen = prompts.filter(({ x }) => x > -10 && x < ruler.width);
  return (
    <>
      {axis.folds.map(({ start, left, right }) => (
        <div key={start} className="fold" style={{ left, width: right - left }} />
      ))}
      <svg className="marks" aria-hidden="true">
        <path className="plot-grid" d={axis.graduations.map(({ x }) => `M${x} 0V${height}`).join("")} />
        <path className="plot-prompts" d={seen.map(({ x }) => `M${x} ${ROW / 2}v${ROW}`).join("")} />
        <path className="plot-spawns" d={spawns} />
        <path className="plot-returns" d={returns} />
        {lanes.map(
          (lane, row) =>
            row >= firstRow &&
            row <= lastRow && <LaneMarks key={lane.id} lane={lane} row={row} ruler={ruler} />,
        )}
      </svg>
      {seen.map(({ index, item, x }) => {
        const room = Math.min(prompts[index + 1]?.x ?? Infinity, ruler.width) - x - 20;
        return (
          room >= LEAST_ROOM_FOR_WORDS && (
            <span key={index} className="plot-words truncate" style={{ left: x + 10, maxWidth: room }}>
              {item.detail}
            </span>
          )
        );
      })}
    </>
  );
});

const LaneMarks = memo(function LaneMarks({ lane, row, ruler }: { lane: Lane; row: number; ruler: Ruler }) {
  const { bars, signs } = marksOf(lane.items, row, ruler);
  const life = spread(lane, ruler);
  const y = middleOf(row);
  return (
    <g data-lane={lane.id} data-open={lane.open}>
      {life && row === MAIN_ROW && <path className="plot-life" d={`M${life[0]} ${y}H${life[1]}`} />}
      {life && lane.span && (
        <rect className="plot-life" x={life[0]} y={y - 10} width={life[1] - life[0]} height={20} rx={4} />
      )}
      {[...bars].map(([kind, path]) => (
        <path key={kind} className="bar" data-kind={kind} d={path} />
      ))}
      {[...signs].map(([kind, path]) => (
        <g key={kind} data-kind={kind}>
          <path className="sign-halo" d={path} />
          <path className="sign" d={path} />
        </g>
      ))}
    </g>
  );
});
