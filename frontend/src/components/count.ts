const digits = new Intl.NumberFormat("en");

export const formatNumber = (value: number): string => digits.format(value);

/** "1 note", "1,200 notes". */
export function count(value: number, noun: string): string {
  return `${formatNumber(value)} ${noun}${value === 1 ? "" : "s"}`;
}
