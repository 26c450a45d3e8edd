import { expect, test } from "vitest";
import { addDays, firstDay } from "./days";
import { freeId, likelyHost, requestsFor } from "./draft";
import { countStates, tally } from "./wording";

const file = (value: unknown) => new TextEncoder().encode(`\ufeff${JSON.stringify(value)}`);

test("a new job never takes the id of another", () => {
  expect(freeId("Café triage!", [])).toBe("cafe-triage");
  expect(freeId("Triage", ["triage", "triage-2"])).toBe("triage-3");
  expect(freeId("日報", ["job"])).toBe("job-2");
});

test("a file of jobs goes in requests that the server takes, with its version", () => {
  const jobs = Array.from({ length: 9 }, (_, id) => ({ id, prompt: "x".repeat(60_000) }));
  const requests = requestsFor(file({ version: 2, jobs }));
  expect(requests.map((each) => [each.version, each.jobs.length])).toEqual(Array(3).fill([2, 3]));
  expect(requestsFor(file([{ name: "a" }]))).toEqual([{ version: 1, jobs: [{ name: "a" }] }]);
  expect(() => requestsFor(file(null))).toThrow("no jobs");
  expect(() => requestsFor(new Uint8Array([123]))).toThrow("not JSON");
});

test("the week is around today unless the address names a real day", () => {
  expect(firstDay(undefined, "2027-01-02")).toBe("2026-12-30");
  expect(firstDay("2026-02-30", "2027-01-02")).toBe("2026-12-30");
  expect(firstDay("2026-03-25", "2027-01-02")).toBe("2026-03-25");
  expect(addDays("2026-03-25", 7)).toBe("2026-04-01");
});

test("states are counted in words", () => {
  expect(tally(countStates(["timed-out", "ok", "ok"]))).toBe("2 OK, 1 timed out");
});

test("a new job starts on a host that can run it", () => {
  const server = { host: "server", isServers: true, online: true };
  const laptop = { host: "laptop", isServers: false, online: true };
  const lists = [
    [],
    [server, laptop],
    [{ ...server, online: false }, laptop],
    [{ ...laptop, online: false }],
  ];
  expect(lists.map(likelyHost)).toEqual([null, null, "laptop", "laptop"]);
});
