import type { Session, Subagent } from "../../../api/types";
import type { Touch } from "../../../api/use";
import { type Body, compareIds, type Scene } from "../model/scene";
import { type Heat, heatOf, heatOfTouch, hotter, isLive } from "./heat";

/** A live body: a project with sessions in it, an agent that is at work for some, or a note that they use. */
export interface Site {
  body: Body;
  heat: Heat;
  sessions: Session[];
  /** Working subagents of those sessions that have no body of their own. */
  moons: number;
  /** The subagents that this body stands for. */
  errands: { session: Session; subagent: Subagent }[];
  /** The latest use of this note in each way from each host, the latest first. */
  touches: Touch[];
}

export interface Route {
  from: Body;
  to: Body;
  heat: Heat;
  /** The subagents that were sent this way, or 1 for a note in use. A lone session's ray has none. */
  travellers: number;
}

export interface Traffic {
  /** The live sessions that are not hidden, blocked ones first and idle ones last. */
  listed: Session[];
  /** The live sessions whose bodies the legend or a filter hides. */
  hidden: Session[];
  /** In the order of `listed`, so that a drawing budget leaves out the least urgent. */
  sites: ReadonlyMap<Body, Site>;
  routes: ReadonlyMap<string, Route>;
}

export interface Visible {
  scene: Scene;
  shown: ReadonlySet<Body>;
  lit: ReadonlySet<Body> | null;
}

export const NO_TRAFFIC: Traffic = { listed: [], hidden: [], sites: new Map(), routes: new Map() };
export const MAX_ROUTES = 40;
const MAX_RADIANT = 6;
const RAYS = 4;

/** Who lights what. `now` is on the server's clock. */
export function survey(
  sessions: readonly Session[],
  { scene, shown, lit }: Visible,
  now: number,
  touches: readonly Touch[] = [],
): Traffic {
  const bodyOf = (id: string | null | undefined) => (id ? scene.byId.get(id) : undefined);
  const inSight = (body: Body | undefined): body is Body =>
    body !== undefined && shown.has(body) && (lit?.has(body) ?? true);
  const listed: Session[] = [];
  const hidden: Session[] = [];
  const sites = new Map<Body, Site>();
  const routes = new Map<string, Route>();
  const radiant = new Map<Body, Heat>();

  function light(body: Body, heat: Heat): Site {
    const site = sites.get(body) ?? { body, heat, sessions: [], moons: 0, errands: [], touches: [] };
    site.heat = hotter(site.heat, heat);
    sites.set(body, site);
    return site;
  }

  function join(from: Body, to: Body, heat: Heat, travellers: number): void {
    const key = `${travellers > 0 ? "errand" : "ray"}\n${from.id}\n${to.id}`;
    const known = routes.get(key);
    if (!known && routes.size >= MAX_ROUTES) return;
    routes.set(key, {
      from,
      to,
      heat: hotter(known?.heat ?? "dark", heat),
      travellers: (known?.travellers ?? 0) + travellers,
    });
  }

  for (const session of sessions.filter((each) => isLive(each, now)).sort(byUrgency)) {
    const heat = heatOf(session, now);
    const project = bodyOf(session.nodeId);
    const home = inSight(project) ? light(project, heat) : null;
    home?.sessions.push(session);
    (project && !home ? hidden : listed).push(session);

    const working = heat === "dark" ? [] : session.subagents.filter(({ status }) => status === "working");
    for (const subagent of working) {
      const body = bodyOf(subagent.nodeId);
      if (!body && home) home.moons++;
      if (!inSight(body)) continue;
      light(body, heat).errands.push({ session, subagent });
      const senders = ancestors(subagent, session).map(({ nodeId }) => bodyOf(nodeId));
      const from = senders.find(Boolean) ?? project;
      if (inSight(from) && from !== body) join(from, body, heat, 1);
    }
    if (home && working.length === 0 && session.state === "running" && radiant.size < MAX_RADIANT) {
      radiant.set(home.body, hotter(radiant.get(home.body) ?? "dark", heat));
    }
  }

  const homes = new Map(listed.map(({ sessionId, nodeId }) => [sessionId, bodyOf(nodeId)]));
  for (const touch of touches.toReversed()) {
    const [note, heat] = [bodyOf(touch.nodeId), heatOfTouch(touch, now)];
    if (heat === "dark" || !inSight(note)) continue;
    const seen = light(note, heat).touches;
    if (!seen.some(({ host, how }) => host === touch.host && how === touch.how)) seen.push(touch);
    const from = homes.get(touch.sessionId ?? "");
    if (heat !== "hot" || !inSight(from) || from === note) continue;
    if (!routes.has(`errand\n${from.id}\n${note.id}`)) join(from, note, heat, 1);
    // Rays only suggest a project's notes, and beside real use they would mislead.
    radiant.delete(from);
  }

  for (const [body, heat] of radiant) {
    let rays = 0;
    for (const end of strongestLinks(body)) {
      if (!inSight(end)) continue;
      join(body, end, heat, 0);
      if (++rays === RAYS) break;
    }
  }
  return { listed, hidden, sites, routes };
}

/** The first `most` of `listed`, so ordered that a row moves only when it blocks or is unblocked. */
export function rowsOf({ listed }: Traffic, most: number): Session[] {
  const rank = ({ state }: Session) => Number(state !== "blocked");
  return listed.slice(0, most).sort((a, b) => rank(a) - rank(b) || byAge(a, b));
}

function byAge(a: Session, b: Session): number {
  return a.startedAt - b.startedAt || (a.sessionId < b.sessionId ? -1 : 1);
}

function byUrgency(a: Session, b: Session): number {
  const rank = ({ state }: Session) => (state === "blocked" ? 0 : state === "idle" ? 2 : 1);
  return rank(a) - rank(b) || byAge(a, b);
}

/** Nearest first. The ids come from a client, so they may run in a circle. */
function ancestors(subagent: Subagent, { subagents }: Session): Subagent[] {
  const line = [subagent];
  for (let { parentId } = subagent; parentId !== null; ) {
    const parent = subagents.find(({ id }) => id === parentId);
    if (!parent || line.includes(parent)) break;
    line.push(parent);
    parentId = parent.parentId;
  }
  return line.slice(1);
}

const ranked = new WeakMap<Body, Body[]>();

/** Most often linked first. Agents are left out, since a ray to one would look like work sent to it. */
function strongestLinks(body: Body): Body[] {
  let ends = ranked.get(body);
  if (!ends) {
    ends = body.neighbours
      .map((end, i) => ({ end, tie: body.ties[i] ?? 0 }))
      .filter(({ end }) => end.node.type !== "agent")
      .sort((a, b) => b.tie - a.tie || b.end.importance - a.end.importance || compareIds(a.end, b.end))
      .map(({ end }) => end);
    ranked.set(body, ends);
  }
  return ends;
}

export function isBlocked(site: Site): boolean {
  return site.sessions.some(({ state }) => state === "blocked");
}
