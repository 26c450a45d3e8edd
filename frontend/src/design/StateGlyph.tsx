import type { ReactNode } from "react";
import type { SessionState } from "../api/types";

const DRAWINGS: Record<SessionState, ReactNode> = {
  running: (
    <>
      <circle r="6" opacity="0.5" />
      <circle r="2.4" fill="currentColor" stroke="none" />
      <circle cy="-6" r="1.8" fill="currentColor" stroke="none" />
    </>
  ),
  blocked: (
    <>
      <path d="M0-7.5L7.5 0L0 7.5L-7.5 0Z" fill="currentColor" stroke="none" />
      <path d="M0-3.6V.9M0 2.2V3.7" stroke="var(--surface)" strokeWidth="1.6" />
    </>
  ),
  idle: (
    <>
      <circle r="6" />
      <path d="M0-6A6 6 0 0 1 0 6Z" fill="currentColor" stroke="none" />
    </>
  ),
  failed: <path d="M-4.5-4.5L4.5 4.5M4.5-4.5L-4.5 4.5" strokeWidth="1.8" strokeLinecap="round" />,
  stale: <circle r="6" strokeDasharray="1.6 2.17" />,
  ended: <path d="M-5 .4L-1.6 3.8L5-3.8" strokeWidth="1.4" strokeLinecap="round" strokeLinejoin="round" />,
};

/** A session's state, by shape and colour. Decorative: put its name beside it. */
export function StateGlyph({ state, size = 16 }: { state: SessionState; size?: number }) {
  return (
    <svg
      className="state-glyph"
      data-state={state}
      width={size}
      height={size}
      viewBox="-8 -8 16 16"
      fill="none"
      stroke="currentColor"
      aria-hidden="true"
    >
      {DRAWINGS[state]}
    </svg>
  );
}
