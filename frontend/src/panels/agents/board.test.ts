import { expect, test } from "vitest";
import { session } from "../../api/samples";
import type { Session } from "../../api/types";
import { arrange, inScope, readFilters } from "./board";

function shown(sessions: Session[], params: Record<string, string> = {}) {
  const filters = readFilters(params);
  return arrange(inScope(sessions, filters), filters.states).map(({ sessionId }) => sessionId);
}

test("the longest blocked session comes first, and ended ones last", () => {
  const sessions = [
    session("ended", { state: "ended", lastSeen: 9 }),
    session("running"),
    session("just blocked", { state: "blocked", lastSeen: 5 }),
    session("long blocked", { state: "blocked", lastSeen: 1 }),
  ];
  expect(shown(sessions)).toEqual(["long blocked", "just blocked", "running", "ended"]);
});

test("activity does not move a running session", () => {
  expect(shown([session("old", { startedAt: 1, lastSeen: 99 }), session("new", { startedAt: 2 })])).toEqual([
    "new",
    "old",
  ]);
});

test("sessions that are not work show only under System", () => {
  const sessions = [session("work"), session("probe", { kind: "startup" })];
  expect([shown(sessions), shown(sessions, { kind: "system" })]).toEqual([["work"], ["probe"]]);
});

test("filters combine, and an unknown state is ignored", () => {
  const sessions = [
    session("a", { host: "pi", state: "idle" }),
    session("b", { host: "pi", source: "codex" }),
    session("c", { state: "failed" }),
  ];
  expect(shown(sessions, { host: "pi", source: "codex" })).toEqual(["b"]);
  expect(shown(sessions, { state: "idle,failed" })).toEqual(["a", "c"]);
  expect(shown(sessions, { state: "asleep" })).toHaveLength(3);
});
