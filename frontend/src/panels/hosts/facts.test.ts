import { expect, test } from "vitest";
import type { Host } from "../../api/types";
import { describeSkew, invitedHost, isLoopback, updateCommand } from "./facts";

test("skew says which way the clock is off", () => {
  expect([0, 5000, -180_000].map(describeSkew)).toEqual(["In step", "5s ahead", "3m behind"]);
});

test.each([
  ["http://127.0.0.1:4321", true],
  ["http://localhost", true],
  ["http://[::1]:4321", true],
  ["https://app.localhost:8443", true],
  ["https://localhost.example.org", false],
  ["http://127.example.org", false],
  ["http://100.64.0.7:4321", false],
])("%s is loopback: %s", (url, expected) => {
  expect(isLoopback(`curl -o join.pyz '${url}/companion.pyz' && python3 join.pyz`)).toBe(expected);
});

test("Darwin is not Windows", () => {
  expect(updateCommand({ platform: "darwin" })).toMatch(/^python3 /);
  expect(updateCommand({ platform: "Windows 11" })).toMatch(/^py /);
});

test("an invitation follows a known machine that took its name", () => {
  const known = { id: 1, name: "attic" } as Host;
  expect(invitedHost([known], { hostId: 2, name: "attic" })).toBe(known);
  expect(invitedHost([known], { hostId: 2, name: "cellar" })).toBeUndefined();
});
