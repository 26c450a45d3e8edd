import type { Stage } from "./columns";

const FULL = "M0-6A6 6 0 0 0 0 6A6 6 0 0 0 0-6Z";

/** The lit part of each stage's moon, which waxes as a project advances. */
const LIT: Record<Stage, string> = {
  planned: "M0-6A6 6 0 0 1 0 6A3.4 6 0 0 0 0-6Z",
  active: "M0-6A6 6 0 0 1 0 6Z",
  waiting: "M-3-1H3V1H-3Z",
  paused: "M-2.4-2.6H-.8V2.6H-2.4ZM.8-2.6H2.4V2.6H.8Z",
  other: "M0-2A2 2 0 0 0 0 2A2 2 0 0 0 0-2Z",
  done: FULL,
  dropped: "M-4.5 3.8L3.8-4.5L4.5-3.8L-3.8 4.5Z",
  none: "",
};

export function Phase({ stage }: { stage: Stage }) {
  return (
    <svg className="phase" data-stage={stage} width="16" height="16" viewBox="-8 -8 16 16" aria-hidden="true">
      <circle
        r="6"
        fill="none"
        stroke="currentColor"
        strokeDasharray={stage === "none" ? "1.6 2.17" : undefined}
      />
      <path d={LIT[stage]} fill="currentColor" />
    </svg>
  );
}
