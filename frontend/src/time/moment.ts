const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A date and a time of day, in this device's zone. */
export const formatMoment = (ms: number): string => format.format(ms);
