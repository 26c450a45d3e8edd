import { formatDuration } from "../../time/duration";
import { CLOCK, formatTime } from "../../time/moment";
import type { Kind } from "./timeline/lanes";

export const KIND_LABELS: Record<Kind, string> = {
  prompt: "Prompt",
  ok: "Call",
  running: "Running",
  unknown: "No result",
  error: "Failed",
  denied: "Denied",
  interrupted: "Interrupted",
};

const format = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(undefined, options).format;
const toFraction = format({ ...CLOCK, second: "2-digit", fractionalSecondDigits: 2 });

export const clockTime = format({ ...CLOCK, second: "2-digit" });

/** As exact as an axis with this step needs. */
export function axisTime(time: number, step: number): string {
  if (step < 1000) return toFraction(time);
  return step < 60_000 ? clockTime(time) : formatTime(time);
}

/** Finer than an age, since most calls are over in a second. */
export function took(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 10_000) return `${(Math.floor(ms / 100) / 10).toFixed(1)}s`;
  const seconds = Math.floor(ms / 1000) % 60;
  return ms > 60_000 && ms < 3_600_000 && seconds > 0
    ? `${formatDuration(ms)} ${seconds}s`
    : formatDuration(ms);
}
