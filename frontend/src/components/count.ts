const digits = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const formatNumber = (value: number): string => digits.format(value);

/** "12.3K". */
export const formatCompact = (value: number): string => compact.format(value);

/** "1 note", "1,200 notes". */
export function count(value: number, noun: string): string {
  return `${formatNumber(value)} ${noun}${value === 1 ? "" : "s"}`;
}
