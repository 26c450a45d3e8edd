/** Days are `YYYY-MM-DD` in this browser's zone. */

const pad = (value: number) => String(value).padStart(2, "0");

export function dayOf(at: number | Date): string {
  const date = new Date(at);
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
}

/** Its noon, which every day has. */
export const noonOf = (day: string): Date => new Date(`${day}T12:00`);

export function addDays(day: string, days: number): string {
  const date = noonOf(day);
  date.setDate(date.getDate() + days);
  return dayOf(date);
}

/** Unless the address names a day, today is in the middle, so both what ran and what will run show. */
export function firstDay(asked: string | undefined, today: string): string {
  return asked && /^2[01]\d\d-/.test(asked) && dayOf(noonOf(asked)) === asked ? asked : addDays(today, -3);
}
