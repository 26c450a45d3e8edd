import { memo } from "react";
import { formatDuration } from "../../time/duration";
import type { Axis } from "./timeline/axis";
import { clamp } from "./timeline/scale";
import { axisTime } from "./wording";

export const AxisScale = memo(function AxisScale({ axis, width }: { axis: Axis; width: number }) {
  const margin = axis.step < 1000 ? 36 : 26;
  return (
    <svg aria-hidden="true">
      <path d={axis.graduations.map(({ x }) => `M${x} 24v6`).join("")} />
      {axis.graduations
        .filter((each) => each.labelled)
        .map(({ time, x }) => (
          <text key={time} x={clamp(x, margin, width - margin)} y={18}>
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
