/** Dates and times as every panel writes them: in this device's zone and language, on a 24-hour clock. */
import { serverNow } from "./clock";

export const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const DAY = { month: "short", day: "numeric" } as const;

/** It names the year only when that is not this one. */
export function dateFormat(options: Intl.DateTimeFormatOptions): (ms: number) => string {
  const near = new Intl.DateTimeFormat(undefined, { ...DAY, ...options });
  const far = new Intl.DateTimeFormat(undefined, { ...DAY, ...options, year: "numeric" });
  return (ms) => (new Date(ms).getFullYear() === new Date(serverNow()).getFullYear() ? near : far).format(ms);
}

export const formatDay = dateFormat({});
export const formatMoment = dateFormat(CLOCK);
export const formatTime = new Intl.DateTimeFormat(undefined, CLOCK).format;
