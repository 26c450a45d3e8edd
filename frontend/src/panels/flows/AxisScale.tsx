import { memo } from "react";
import { formatDuration } from "../../time/duration";
import type { Axis } from "./timeline/axis";
import { axisTime } from "./wording";

export const AxisScale = memo(function AxisScale({ axis }: { axis: Axis }) {
  return (
    <svg aria-hidden="true">
      <path d={axis.graduations.map(({ x }) => `M${x} 24v6`).join("")} />
      {axis.graduations
        .filter((each) => each.labelled)
        .map(({ time, x }) => (
          <text key={time} x={x} y={18}>
            {axisTime(time, axis.step)}
          </text>
        ))}
      {axis.folds
        .filter((each) => each.labelled)
        .map(({ start, middle, skippedMs }) => (
          <text key={start} className="fold-label" x={middle} y={18}>
            {formatDuration(skippedMs)} gap
          </text>
        ))}
    </svg>
  );
});
