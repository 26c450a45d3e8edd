import { expect, test } from "vitest";
import { edge, session, subagent } from "../../../api/samples";
import type { Session, Subagent } from "../../../api/types";
import { note, sampleVault } from "../model/sampleScenes";
import { buildScene } from "../model/scene";
import { isBlocked, MAX_ROUTES, rowsOf, survey, type Traffic } from "./survey";

const scene = buildScene(
  [
    note("kiln", { type: "project" }),
    ...["qa", "scout"].map((id) => note(id, { type: "agent" })),
    ...["a", "b", "c", "d", "e"].map((id) => note(id)),
  ],
  [edge("kiln", "qa", 9), ...["a", "b", "c", "d", "e"].map((id, i) => edge(id, "kiln", i + 1))],
);
const without = (...ids: string[]) => new Set(scene.bodies.filter(({ id }) => !ids.includes(id)));
const all = { scene, shown: without(), lit: null };

const inKiln = (id: string, fields: Partial<Session> = {}) => session(id, { nodeId: "kiln", ...fields });
const working = (id: string, nodeId: string | null, parentId: string | null = null) =>
  subagent(id, { status: "working", nodeId, parentId });
const crewed = (...subagents: Subagent[]) => [inKiln("s", { subagents, waiting: subagents.length })];
const lights = ({ sites }: Traffic) => Array.from(sites.keys(), ({ id }) => id);
const first = ({ sites }: Traffic) => [...sites.values()][0];
const ways = ({ routes }: Traffic) =>
  Array.from(routes.values(), ({ from, to, travellers }) => `${from.id}>${to.id}:${travellers}`);

test("sessions in one project share a site, which is as hot as the hottest", () => {
  const traffic = survey(
    [inKiln("new", { lastSeen: 95_000 }), inKiln("old", { lastSeen: 50_000 }), inKiln("gone")],
    all,
    100_000,
  );
  expect(lights(traffic)).toEqual(["kiln"]);
  expect(first(traffic)).toMatchObject({
    heat: "hot",
    sessions: [{ sessionId: "new" }, { sessionId: "old" }],
  });
});

test("a lone running session radiates along its strongest visible links, never to an agent", () => {
  expect(ways(survey([inKiln("s")], all, 0))).toEqual(["kiln>e:0", "kiln>d:0", "kiln>c:0", "kiln>b:0"]);
  expect(ways(survey([inKiln("s")], { ...all, shown: without("e", "d") }, 0))).toHaveLength(3);
  expect(ways(survey([inKiln("s", { state: "idle" })], all, 0))).toEqual([]);
});

test("each working subagent travels to its node, a nested one from its parent's", () => {
  const done = subagent("4", { nodeId: "a" });
  const traffic = survey(
    crewed(working("1", "qa"), working("2", "qa"), working("3", "scout", "1"), done),
    all,
    0,
  );
  expect(lights(traffic)).toEqual(["kiln", "qa", "scout"]);
  expect(ways(traffic)).toEqual(["kiln>qa:2", "qa>scout:1"]);
});

test("a subagent with no node is a moon, and its child sets out from the project", () => {
  const traffic = survey(
    crewed(working("1", null), working("2", "deleted"), working("3", "qa", "1")),
    all,
    0,
  );
  expect(first(traffic)?.moons).toBe(2);
  expect(ways(traffic)).toEqual(["kiln>qa:1"]);
});

test("parents that run in a circle end the search", () => {
  const circle = crewed(working("1", null, "2"), working("2", null, "1"), working("3", "qa", "1"));
  expect(ways(survey(circle, all, 0))).toEqual(["kiln>qa:1"]);
});

test("what the legend or a filter hides stays quiet, and is counted", () => {
  const sessions = crewed(working("1", "qa"));
  const noAgents = survey(sessions, { ...all, shown: without("qa") }, 0);
  expect([lights(noAgents), ways(noAgents), first(noAgents)?.moons]).toEqual([["kiln"], [], 0]);
  const filtered = survey(sessions, { ...all, lit: without("kiln") }, 0);
  expect([lights(filtered), ways(filtered), filtered.listed, filtered.hidden]).toEqual([
    ["qa"],
    [],
    [],
    sessions,
  ]);
});

test("a session with no node is still listed", () => {
  const traffic = survey([session("s")], all, 0);
  expect([traffic.listed.length, traffic.sites.size]).toEqual([1, 0]);
});

test("a long blocked session comes first and keeps its site", () => {
  const busy = session("busy", { nodeId: "a", lastSeen: 5_000_000 });
  const traffic = survey([busy, inKiln("stuck", { state: "blocked", startedAt: 1 })], all, 5_000_000);
  expect(lights(traffic)).toEqual(["kiln", "a"]);
  expect([...traffic.sites.values()].map(isBlocked)).toEqual([true, false]);
});

test("a row keeps its place when its turn ends, but idle rows are the first to be left out", () => {
  const traffic = survey([inKiln("1", { state: "idle" }), inKiln("2")], all, 0);
  expect([2, 1].map((most) => rowsOf(traffic, most).map(({ sessionId }) => sessionId))).toEqual([
    ["1", "2"],
    ["2"],
  ]);
});

test("500 sessions make a bounded number of routes", () => {
  const { nodes, edges } = sampleVault(1000);
  const large = buildScene(nodes, edges);
  const sessions = Array.from({ length: 500 }, (_, i) =>
    session(`s${i}`, { nodeId: `n${i}`, subagents: [working("1", `n${i + 500}`)] }),
  );
  const traffic = survey(sessions, { scene: large, shown: new Set(large.bodies), lit: null }, 0);
  expect([traffic.listed.length, traffic.routes.size]).toEqual([500, MAX_ROUTES]);
});

test("a note in use is lit, and while that is fresh its session travels to it instead of radiating", () => {
  const read = { nodeId: "a", sessionId: "s", host: "laptop", how: "read", at: 0 } as const;
  const at = (now: number, visible = all) =>
    survey([inKiln("s", { lastSeen: now })], visible, now, [read, read]);
  expect([lights(at(0)), ways(at(0))]).toEqual([["kiln", "a"], ["kiln>a:1"]]);
  expect([...at(30_000).sites.values()][1]).toMatchObject({ heat: "warm", touches: [read] });
  expect(lights(at(90_000))).toEqual(["kiln"]);
  expect(lights(at(0, { ...all, shown: without("a") }))).toEqual(["kiln"]);
});
