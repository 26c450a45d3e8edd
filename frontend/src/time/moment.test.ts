import { expect, test } from "vitest";
import { setServerTime } from "./clock";
import { formatDay, formatMoment } from "./moment";

test("a date names its year only when that is another one", () => {
  setServerTime(new Date(2031, 5, 1).getTime());
  const evening = (year: number) => new Date(year, 2, 4, 19, 5).getTime();
  expect(formatMoment(evening(2031))).toMatch(/19.05/);
  expect(formatMoment(evening(2031))).not.toContain("2031");
  expect(formatMoment(evening(2030))).toContain("2030");
  expect(formatDay(evening(2032))).toContain("2032");
});
