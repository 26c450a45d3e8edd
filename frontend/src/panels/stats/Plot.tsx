import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";

interface PlotProps {
  label: string;
  /** What each mark says. A mark is a child with its index in `data-mark`. */
  readings: string[];
  /** How far the arrow keys move: right, then down. */
  strides?: [number, number];
  summary: string;
  className: string;
  children: (chosen: number | null) => ReactNode;
}

/** A chart whose marks are read out one at a time: by pointer, by touch or by the arrow keys. */
export function Plot({ label, readings, strides = [1, 1], summary, className, children }: PlotProps) {
  const [picked, pick] = useState<number | null>(null);
  const last = readings.length - 1;
  const chosen = picked === null ? null : Math.min(picked, last);

  function point({ target }: PointerEvent) {
    const mark = (target as Element).closest<HTMLElement>("[data-mark]")?.dataset.mark;
    if (mark) pick(Number(mark));
  }

  function step(event: KeyboardEvent) {
    const [right, down] = strides;
    const moves: Record<string, number> = {
      ArrowRight: right,
      ArrowLeft: -right,
      ArrowDown: down,
      ArrowUp: -down,
    };
    const move = moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    pick(Math.max(0, Math.min(last, chosen === null ? last : chosen + move)));
  }

  return (
    <>
      <div
        className={`plot ${className}`}
        role="slider"
        tabIndex={0}
        aria-label={label}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={chosen ?? last}
        aria-valuetext={readings[chosen ?? last]}
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={(event) => event.pointerType === "mouse" && pick(null)}
        onKeyDown={step}
        onBlur={() => pick(null)}
      >
        {children(chosen)}
      </div>
      <p className="plot-reading">{chosen === null ? summary : readings[chosen]}</p>
    </>
  );
}
