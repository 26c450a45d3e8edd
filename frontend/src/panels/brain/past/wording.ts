import { count } from "../../../components/count";
import type { Span } from "./window";

const format = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(undefined, options).format;
const DAY = { weekday: "short", month: "short", day: "numeric" } as const;
const [day, dayAndYear] = [format(DAY), format({ ...DAY, year: "numeric" })];
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
] as const;

export function dayOf(at: number): string {
  return (new Date(at).getFullYear() === new Date().getFullYear() ? day : dayAndYear)(at);
}

/** "90 minutes", "24 hours", "7 days". */
export function lengthOf({ from, to }: Span): string {
  const [unit, ms] = UNITS.find(([, each]) => to - from >= 2 * each) ?? ["minute", 60_000];
  return count(Math.max(1, Math.round((to - from) / ms)), unit);
}
