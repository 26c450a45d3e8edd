import { type KeyboardEvent, memo, type PointerEvent } from "react";
import type { Replay } from "../../../api/replay";
import { clockTime } from "../../flows/wording";
import { advance, leap, snap, stepOf } from "./stretches";
import { type Span, shareOf, timeAt } from "./window";
import { dayOf } from "./wording";

const SNAP_PIXELS = { mouse: 6, touch: 16 };

interface ScrubberProps {
  window: Span;
  replay: Replay | undefined;
  stretches: readonly Span[];
  at: number;
  onSeek(at: number): void;
  onRest(): void;
  onToggle(): void;
}

/** Where in the window the activity lies, with the moment as a slider over it. */
export function Scrubber({ window, replay, stretches, at, onSeek, onRest, onToggle }: ScrubberProps) {
  const percent = (time: number) => `${shareOf(window, time) * 100}%`;

  function point({ currentTarget, clientX, pointerType }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    const reach =
      (SNAP_PIXELS[pointerType === "touch" ? "touch" : "mouse"] / width) * (window.to - window.from);
    onSeek(snap(stretches, timeAt(window, (clientX - left) / width), reach));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const step = (sign: number) =>
      advance(stretches, window, at, sign * (event.shiftKey ? 1000 : stepOf(stretches)));
    const to = {
      ArrowRight: step(1),
      ArrowUp: step(1),
      ArrowLeft: step(-1),
      ArrowDown: step(-1),
      PageUp: leap(stretches, window, at, 1),
      PageDown: leap(stretches, window, at, -1),
      Home: window.from,
      End: window.to,
    }[event.key];
    if (to !== undefined) onSeek(to);
    else if (event.key === " ") onToggle();
    else return;
    event.preventDefault();
  }

  return (
    <div
      className="past-track"
      role="slider"
      tabIndex={0}
      aria-label="Moment"
      aria-valuemin={window.from}
      aria-valuemax={window.to}
      aria-valuenow={at}
      aria-valuetext={`${dayOf(at)}, ${clockTime(at)}`}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        point(event);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && point(event)}
      onPointerUp={onRest}
    >
      {replay && <Bars activity={replay.activity} />}
      {replay?.wholeFrom && <span className="past-cut" style={{ width: percent(replay.wholeFrom) }} />}
      <span className="past-head" style={{ left: percent(at) }} />
    </div>
  );
}

/** By the square root, so that one busy hour does not flatten the rest. */
const Bars = memo(function Bars({ activity }: { activity: readonly number[] }) {
  const most = Math.max(...activity);
  const bars = activity.map((amount, i) =>
    amount ? `M${i + 0.5} 1v-${0.1 + 0.9 * Math.sqrt(amount / most)}` : "",
  );
  return (
    <svg viewBox={`0 0 ${activity.length} 1`} preserveAspectRatio="none" aria-hidden="true">
      <path d={bars.join("")} />
    </svg>
  );
});
