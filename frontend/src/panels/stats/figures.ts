import type { Cost } from "../../api/types";
import { formatNumber } from "../../components/count";
import { formatDuration } from "../../time/duration";

export type Spend = Pick<Cost, "usage" | "costUsd" | "costComplete">;

const money = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const dayName = new Intl.DateTimeFormat("en", { day: "numeric", month: "short", timeZone: "UTC" });
const monthName = new Intl.DateTimeFormat("en", { month: "short", timeZone: "UTC" });

export const dollars = (value: number): string =>
  value > 0 && value < 0.005 ? "<$0.01" : money.format(value);
export const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** A date from the server is the viewer's own already, so it is not moved into their zone again. */
export const dayLabel = (date: string): string => dayName.format(new Date(date));
export const monthLabel = (date: string): string => monthName.format(new Date(date));
export const weekdayOf = (date: string): number => (new Date(date).getUTCDay() + 6) % 7;
export const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** Working time is never given in days, which could mean eight hours or 24. */
export function hours(ms: number): string {
  return ms < 86_400_000 ? formatDuration(ms) : `${formatNumber(Math.round(ms / 3_600_000))}h`;
}

export function costOf({ costUsd, costComplete }: Omit<Spend, "usage">): string {
  if (costUsd === null) return "unknown";
  return costComplete ? dollars(costUsd) : `at least ${dollars(costUsd)}`;
}

const sent = ({ usage }: Spend) => (usage.input ?? 0) + (usage.cacheRead ?? 0) + (usage.cacheWrite ?? 0);

export const tokensOf = (spend: Spend): number => sent(spend) + (spend.usage.output ?? 0);

export const hasSpend = (spend: Spend): boolean => tokensOf(spend) > 0 || Boolean(spend.costUsd);

/** Null where nothing was sent. */
export function cacheHit(spend: Spend): number | null {
  return sent(spend) === 0 ? null : (spend.usage.cacheRead ?? 0) / sent(spend);
}

/** The least round number that is not below `value`. */
export function ceiling(value: number): number {
  if (value <= 0) return 1;
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 3, 4, 5, 6, 8].find((step) => step * power >= value) ?? 10);
}

/** 0 for nothing, then 1 to 4 by quartile, so that one huge day does not flatten the rest. */
export function heatScale(values: number[]): (value: number) => number {
  const used = values.filter((value) => value > 0).sort((a, b) => a - b);
  const steps = [1, 2, 3].map((quarter) => used[Math.floor((used.length * quarter) / 4)] ?? 0);
  return (value) => (value <= 0 ? 0 : 1 + steps.filter((step) => value >= step).length);
}
