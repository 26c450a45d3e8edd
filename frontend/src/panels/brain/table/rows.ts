import type { SessionState } from "../../../api/types";
import type { Band } from "../model/bands";
import { type Body, compareIds } from "../model/scene";

export const COLUMNS = ["title", "hops", "links", "type", "folder", "date", "use", "now"] as const;
export type Column = (typeof COLUMNS)[number];

export interface Sort {
  column: Column;
  descending: boolean;
}

/** What the cells need beyond a body. Each is missing until it has loaded, or while it does not apply. */
export interface Known {
  hops?: ReadonlyMap<Body, number | null>;
  dates?: ReadonlyMap<string, string>;
  use?: ReadonlyMap<string, { count: number; lastAt: number }>;
  live?: ReadonlyMap<Body, { state: SessionState; rank: number }>;
}

/** A group's rows, or those of them that are on one page. */
export interface Run {
  band: Band;
  /** Of the whole group. */
  total: number;
  rows: readonly Body[];
}

export const PAGE_SIZE = 100;
const MOST_FIRST: readonly Column[] = ["links", "date", "use"];
const TYPE_NAMES = new Map([
  ["root", "note"],
  ["unresolved", "unwritten"],
]);
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

export const firstSort = (column: Column): Sort => ({ column, descending: MOST_FIRST.includes(column) });
export const formatSort = ({ column, descending }: Sort) => `${descending ? "-" : ""}${column}`;

/** `links` or `-links`. Without one, a walk is in its own order and anything else by title. */
export function parseSort(text: string | undefined, walking: boolean): Sort {
  const column = COLUMNS.find((name) => name === text?.replace(/^-/, "") && (walking || name !== "hops"));
  return column ? { column, descending: text !== column } : firstSort(walking ? "hops" : "title");
}

export const folderOf = ({ node }: Body) => node.path?.split("/").slice(0, -1).join("/") || undefined;
export const typeOf = ({ node }: Body) => TYPE_NAMES.get(node.type) ?? node.type;

function cellOf(body: Body, column: Column, known: Known): string | number | undefined {
  switch (column) {
    case "title":
      return body.node.title;
    case "hops":
      return known.hops?.get(body) ?? undefined;
    case "links":
      return body.neighbours.length;
    case "type":
      return typeOf(body);
    case "folder":
      return folderOf(body);
    case "date":
      return Date.parse(known.dates?.get(body.id) ?? "") || undefined;
    case "use":
      return body.node.path ? (known.use?.get(body.id)?.count ?? 0) : undefined;
    case "now":
      return known.live?.get(body)?.rank;
  }
}

/** The order that ties fall back on. It costs the most, so it is made apart from `sortBodies`. */
export function byTitle(bodies: Iterable<Body>): Body[] {
  return [...bodies].sort((a, b) => collator.compare(a.node.title, b.node.title) || compareIds(a, b));
}

/** Empty cells come last either way. */
export function sortBodies(titled: readonly Body[], { column, descending }: Sort, known: Known): Body[] {
  if (column === "title") return descending ? titled.toReversed() : [...titled];
  return titled
    .map((body) => ({ body, value: cellOf(body, column, known) }))
    .sort(({ value: a }, { value: b }) => {
      if (a === b) return 0;
      if (a === undefined || b === undefined) return a === undefined ? 1 : -1;
      const order = typeof a === "number" ? a - Number(b) : collator.compare(a, String(b));
      return descending ? -order : order;
    })
    .map(({ body }) => body);
}

/** Groups with nothing in them are left out, and a folded one keeps only its heading. */
export function groupRows(
  sorted: readonly Body[],
  bands: readonly Band[],
  folded: ReadonlySet<string>,
): Run[] {
  const runs = bands.map((band) => ({ band, total: 0, rows: [] as Body[] }));
  const runOf = new Map(runs.flatMap((run) => run.band.members.map((body) => [body, run] as const)));
  for (const body of sorted) {
    const run = runOf.get(body);
    if (!run) continue;
    run.total++;
    if (!folded.has(run.band.key)) run.rows.push(body);
  }
  return runs.filter((run) => run.total > 0);
}

/** A group that runs over a page has its heading on each. A folded one takes up a row. */
export function paginate(runs: readonly Run[], size = PAGE_SIZE): Run[][] {
  const pages: Run[][] = [];
  let room = 0;
  for (const run of runs) {
    let at = 0;
    do {
      if (room === 0) {
        pages.push([]);
        room = size;
      }
      const rows = run.rows.slice(at, at + room);
      pages.at(-1)?.push({ ...run, rows });
      at += rows.length;
      room -= Math.max(1, rows.length);
    } while (at < run.rows.length);
  }
  return pages;
}
