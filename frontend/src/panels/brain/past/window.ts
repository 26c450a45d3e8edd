/** A window of time, in epoch milliseconds. */
export interface Span {
  from: number;
  to: number;
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** The server takes no later time. */
const END_OF_TIME = 2 ** 48;

export const USUAL_MS = DAY;
export const PRESETS = [
  { label: "Past hour", ms: HOUR },
  { label: "Past 6 hours", ms: 6 * HOUR },
  { label: "Past day", ms: DAY },
  { label: "Past week", ms: 7 * DAY },
  { label: "Past 30 days", ms: 30 * DAY },
] as const;

export const lastOf = (ms: number, now: number): Span => ({
  from: Math.round(now) - ms,
  to: Math.round(now),
});

export const formatSpan = ({ from, to }: Span): string => `${from}-${to}`;

/** Null unless it names a window. */
export function parseSpan(text: string | undefined): Span | null {
  const [, from, to] = /^(\d{1,15})-(\d{1,15})$/.exec(text ?? "")?.map(Number) ?? [];
  return from !== undefined && to !== undefined && from < to && to < END_OF_TIME ? { from, to } : null;
}

export const within = ({ from, to }: Span, at: number): number =>
  Math.min(to, Math.max(from, Math.round(at)));
export const shareOf = ({ from, to }: Span, at: number): number => (at - from) / (to - from);
export const timeAt = (span: Span, share: number): number =>
  within(span, span.from + share * (span.to - span.from));

/** A window `factor` times as long about a moment, which lies neither in the future nor before 1970. */
export function zoomed({ from, to }: Span, at: number, factor: number, now: number): Span {
  const length = Math.round(Math.min(now, Math.max(MINUTE, (to - from) * factor)));
  const end = Math.round(Math.max(length, Math.min(now, at + length / 2)));
  return { from: end - length, to: end };
}

/** As a `datetime-local` field holds it. */
export function toField(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}

/** The window that two fields name, or what is wrong with them. It stops at the present. */
export function fromFields(start: string, end: string, now: number): Span | string {
  const [from, to] = [Date.parse(start), Date.parse(end)];
  if (Number.isNaN(from) || Number.isNaN(to)) return "Give a date and a time for both ends.";
  if (from >= to) return "The start must be earlier than the end.";
  if (from >= now) return "The start must be in the past.";
  return { from: Math.max(0, from), to: Math.max(1, Math.min(to, Math.round(now))) };
}
