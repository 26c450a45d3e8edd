import { groupBy } from "../../../groupBy";
import { groupName } from "./groups";
import type { Body, Scene } from "./scene";

export const SCHEMES = {
  type: "Type",
  folder: "Folder",
  community: "Community",
  age: "Age",
  use: "Use",
} as const;

export type Scheme = keyof typeof SCHEMES;

/** The bodies that a scheme puts together. Each body is in one band. */
export interface Band {
  /** A group's own name, else `<scheme>:<something>`. */
  key: string;
  name: string;
  members: readonly Body[];
  /** Its place on a scale, from 0 for the newest or most used to 1. */
  grade?: number;
  /** It holds those that the scheme says nothing of. */
  rest?: boolean;
}

/** A named list of node ids, as the server gives communities and sections. */
export interface Listed {
  id: string;
  name: string;
  nodes: readonly string[];
}

const DAY_MS = 86_400_000;
/** A folder that holds more than this share of the notes says little, so its subfolders stand for it. */
const CROWDED = 0.6;
// A date is a day in no particular zone, so tomorrow's may be today's.
const AGES = [
  [-1, "Still to come"],
  [8, "Past week"],
  [32, "Past month"],
  [366, "Past year"],
  [1096, "1 to 3 years"],
  [Number.POSITIVE_INFINITY, "Over 3 years"],
] as const;
const USES = [
  [20, "20 sessions or more"],
  [5, "5 to 19 sessions"],
  [2, "2 to 4 sessions"],
  [1, "1 session"],
  [0, "Never used"],
] as const;

const largestFirst = (a: Band, b: Band) => b.members.length - a.members.length || (a.key < b.key ? -1 : 1);

function withRest(bands: Band[], scene: Scene, key: string, name: string): Band[] {
  const placed = new Set(bands.flatMap((band) => band.members));
  const members = scene.bodies.filter((body) => !placed.has(body));
  return [...bands, { key, name, members, rest: true }].filter((band) => band.members.length > 0);
}

export function byType(scene: Scene): Band[] {
  return Array.from(scene.groups, ([key, members]) => ({ key, name: groupName(key), members }));
}

export function byFolder(scene: Scene): Band[] {
  const notes = scene.bodies.filter((body) => body.node.path);
  const split = (bodies: Body[], depth: number): Band[] => {
    const folders = groupBy(bodies, ({ node }) =>
      node.path?.split("/").slice(0, -1).slice(0, depth).join("/"),
    );
    return [...folders].flatMap(([folder, members]) => {
      const deeper = folder && folder.split("/").length === depth && members.length > CROWDED * notes.length;
      return deeper
        ? split(members, depth + 1)
        : { key: `folder:/${folder}`, name: folder || "Top level", members };
    });
  };
  return withRest(split(notes, 1).sort(largestFirst), scene, "folder:none", "Not a file");
}

/** In the order given. Ids that are not in the scene are passed over, since it may be a moment ahead. */
export function listedBands(scene: Scene, prefix: string, lists: readonly Listed[]): Band[] {
  return lists.map(({ id, name, nodes }) => ({
    key: `${prefix}:/${id}`,
    name,
    members: nodes.flatMap((node) => scene.byId.get(node) ?? []),
  }));
}

export function byCommunity(scene: Scene, communities: readonly Listed[]): Band[] {
  return withRest(listedBands(scene, "community", communities), scene, "community:none", "No community");
}

export function byAge(scene: Scene, dates: ReadonlyMap<string, string>, now: number): Band[] {
  const steps = groupBy(scene.bodies, ({ id }) => {
    const days = (now - Date.parse(dates.get(id) ?? "")) / DAY_MS;
    return AGES.findIndex(([under]) => days < under);
  });
  const bands = AGES.map(([, name], i) => ({
    key: `age:${i}`,
    name,
    members: steps.get(i) ?? [],
    grade: i / (AGES.length - 1),
  }));
  return withRest(bands, scene, "age:none", "No date");
}

export function byUse(scene: Scene, use: ReadonlyMap<string, { count: number }>): Band[] {
  const steps = groupBy(scene.bodies, ({ id, node }) =>
    node.path ? USES.findIndex(([least]) => (use.get(id)?.count ?? 0) >= least) : -1,
  );
  const bands = USES.map(([least, name], i) => ({
    key: `use:${least}`,
    name,
    members: steps.get(i) ?? [],
    grade: i / (USES.length - 1),
  }));
  return withRest(bands, scene, "use:none", "Not a note");
}

/** Keeps the first `most` bands and the rest band, and merges the others. */
export function capBands(bands: readonly Band[], most: number, key: string): Band[] {
  const named = bands.filter((band) => !band.rest);
  if (named.length <= most + 1) return [...bands];
  const others = named.slice(most);
  const merged = { key, name: `${others.length} others`, members: others.flatMap((band) => band.members) };
  return [...named.slice(0, most), { ...merged, rest: true }, ...bands.filter((band) => band.rest)];
}
