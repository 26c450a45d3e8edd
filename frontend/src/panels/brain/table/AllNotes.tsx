import "./table.css";
import { ArrowDown, ArrowUp, ChevronDown, ChevronLeft, ChevronRight } from "lucide-react";
import { type KeyboardEvent, useEffect, useMemo, useRef, useState } from "react";
import { Button, IconButton } from "../../../components/Button";
import { ToggleChip } from "../../../components/Chip";
import { formatNumber } from "../../../components/count";
import { Select } from "../../../components/Field";
import { Empty } from "../../../components/States";
import { useGroupColor } from "../../../design/useGroupColor";
import { setParams, useRoute } from "../../../routing";
import { orderGroups } from "../layout/rings";
import { type Band, SCHEMES, type Scheme } from "../model/bands";
import type { Body } from "../model/scene";
import type { Walk } from "../model/walk";
import { NEVER_USED } from "../model/ways";
import { useWindow } from "../past/usePast";
import type { Visible } from "../traffic/survey";
import type { BrainRoute } from "../useBrainRoute";
import type { Facets } from "../useFacets";
import { NoteRow } from "./NoteRow";
import {
  byTitle,
  COLUMNS,
  type Column,
  firstSort,
  formatSort,
  groupRows,
  paginate,
  parseSort,
  type Sort,
  sortBodies,
} from "./rows";
import { useLive } from "./useLive";

interface AllNotesProps extends Visible {
  route: BrainRoute;
  walk: Walk | null;
  selected: Body | null;
  facets: Facets;
}

const HEADINGS: Record<Column, string> = {
  title: "Note",
  hops: "Hops",
  links: "Links",
  type: "Type",
  folder: "Folder",
  date: "Date",
  use: "Used by",
  now: "Now",
};

/** All that the graph shows, as a table. It is paged, not scrolled into being, so a screen reader finds every row. */
export default function AllNotes({ route, walk, selected, facets, ...visible }: AllNotesProps) {
  const { scene, shown, lit } = visible;
  const { params } = useRoute();
  const { dates, use, colouring, failed } = facets;
  const groupColor = useGroupColor();
  const live = useLive(visible);
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const scroller = useRef<HTMLElement>(null);

  const sort = parseSort(params.sort, walk !== null);
  const { column, descending } = sort;
  // A path is read from end to end, which groups would break up.
  const flat = Boolean(params.flat) || Boolean(walk?.trail.length) || !facets.bands;
  const ranked = column === "now" ? live : undefined;
  const known = useMemo(() => ({ hops: walk?.hops, dates, use, live: ranked }), [walk, dates, use, ranked]);
  const titled = useMemo(() => byTitle(scene.bodies), [scene]);
  const bands = useMemo((): readonly Band[] => {
    if (flat || !facets.bands) return [{ key: "", name: "", members: scene.bodies }];
    if (route.scheme !== "type") return facets.bands;
    const order = orderGroups(scene.groups, []).map(([group]) => group);
    return facets.bands.toSorted((a, b) => order.indexOf(a.key) - order.indexOf(b.key));
  }, [flat, facets.bands, route.scheme, scene]);
  const pages = useMemo(() => {
    const listed = titled.filter((body) => (lit ?? shown).has(body));
    return paginate(groupRows(sortBodies(listed, { column, descending }, known), bands, folded));
  }, [titled, lit, shown, column, descending, known, bands, folded]);

  const holding = pages.findIndex((runs) => runs.some(({ rows }) => selected && rows.includes(selected)));
  const listing = [formatSort(sort), flat, route.scheme, route.query, walk?.key].join("\n");
  const [page, turnTo] = usePage(listing, selected?.id, holding, pages.length);
  // biome-ignore lint/correctness/useExhaustiveDependencies: these say that other rows are showing
  useEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
  }, [page, listing]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: as above
  useEffect(() => {
    scroller.current?.querySelector("[data-selected]")?.scrollIntoView({ block: "nearest" });
  }, [selected?.id, page]);

  const columns = COLUMNS.filter((each) => walk || each !== "hops");
  const colorOf = (body: Body) => colouring?.of.get(body)?.color ?? groupColor(body.node.group);
  const fold = (key: string) =>
    setFolded(new Set(folded.has(key) ? [...folded].filter((each) => each !== key) : [...folded, key]));
  const unusedOnly = params.colour === NEVER_USED.colour && params.hide === NEVER_USED.hide;
  const size = (lit ?? shown).size;

  return (
    <div className="notes">
      <header>
        <h2>All notes</h2>
        <output aria-label="Rows">
          {size < scene.bodies.length && `${formatNumber(size)} of `}
          {formatNumber(scene.bodies.length)}
        </output>
        <ToggleChip pressed={unusedOnly} onToggle={() => setParams(unusedOnly ? { hide: null } : NEVER_USED)}>
          Never used
        </ToggleChip>
        <Select
          label="Group by"
          value={params.flat ? "none" : route.scheme}
          onChange={({ target: { value } }) =>
            value === "none" ? setParams({ flat: "1" }) : route.setScheme(value as Scheme, { flat: null })
          }
        >
          {Object.keys(SCHEMES).map((scheme) => (
            <option key={scheme} value={scheme}>
              By {scheme}
            </option>
          ))}
          <option value="none">No groups</option>
        </Select>
      </header>
      {(failed || !facets.bands || shown.size < scene.bodies.length) && (
        <p className="notes-remark" role="status">
          {failed
            ? `Some of this did not load. ${failed.error?.message}`
            : !facets.bands && `Sorting by ${route.scheme}…`}
          {failed && <Button onClick={() => failed.refetch()}>Try again</Button>}
          {shown.size < scene.bodies.length && (
            <Button onClick={() => route.setHidden([])}>
              Show {formatNumber(scene.bodies.length - shown.size)} hidden
            </Button>
          )}
        </p>
      )}
      <section
        ref={scroller}
        className="notes-scroll"
        aria-label="Rows of notes"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        onKeyDown={stepRows}
      >
        <table aria-label="All notes" hidden={pages.length === 0}>
          <thead>
            <tr>
              {columns.map((each) => (
                <Heading key={each} column={each} sort={sort} />
              ))}
            </tr>
          </thead>
          {pages[page]?.map(({ band, total, rows }) => (
            <tbody key={band.key}>
              {!flat && (
                <tr className="notes-group">
                  <th scope="rowgroup" colSpan={columns.length}>
                    <button
                      type="button"
                      aria-expanded={!folded.has(band.key)}
                      onClick={() => fold(band.key)}
                      data-step=""
                    >
                      <ChevronDown />
                      <span className="eyebrow truncate">{band.name}</span>{" "}
                      <span className="brain-count">{formatNumber(total)}</span>
                    </button>
                  </th>
                </tr>
              )}
              {rows.map((body) => (
                <NoteRow
                  key={body.id}
                  {...{ body, known, colorOf }}
                  live={live.get(body)}
                  selected={body === selected}
                  columns={columns.length}
                  hrefOf={route.hrefOf}
                />
              ))}
            </tbody>
          ))}
        </table>
        {pages.length === 0 && (
          <Empty title="Nothing to list">
            <p>No name, description or tag in view matches. Try fewer words, or show what is hidden.</p>
          </Empty>
        )}
      </section>
      {pages.length > 1 && <Pager page={page} count={pages.length} onTurn={turnTo} />}
    </div>
  );
}

/** A new listing starts at its first page, and a new selection turns to the page `holding` it. */
function usePage(listing: string, selection: string | undefined, holding: number, count: number) {
  const [at, setAt] = useState({ listing, selection, page: Math.max(0, holding) });
  if (at.selection !== selection) setAt({ listing, selection, page: holding < 0 ? at.page : holding });
  else if (at.listing !== listing) setAt({ listing, selection, page: 0 });
  return [Math.max(0, Math.min(at.page, count - 1)), (page: number) => setAt({ ...at, page })] as const;
}

/** The up and down arrows, Home and End move from row to row. */
function stepRows(event: KeyboardEvent<HTMLElement>): void {
  const steps = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-step]")];
  const row = (event.target as Element).closest("tr");
  const own = row?.matches(".notes-links") ? row.previousElementSibling : row;
  const at = steps.findIndex((step) => own?.contains(step));
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: steps.length - 1 }[event.key];
  if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  steps[to]?.focus();
}

function Heading({ column, sort }: { column: Column; sort: Sort }) {
  const past = useWindow() !== null;
  const sorted = sort.column === column;
  const next = sorted ? { column, descending: !sort.descending } : firstSort(column);
  const order = sort.descending ? "descending" : "ascending";
  return (
    <th scope="col" data-column={column} aria-sort={sorted ? order : undefined}>
      <button type="button" onClick={() => setParams({ sort: formatSort(next) })}>
        {past && column === "now" ? "Then" : HEADINGS[column]}
        {sorted && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
      </button>
    </th>
  );
}

function Pager({ page, count, onTurn }: { page: number; count: number; onTurn(page: number): void }) {
  // They wrap round, since a button that became disabled would drop the keyboard's focus.
  return (
    <nav aria-label="Pages">
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        onClick={() => onTurn((page + count - 1) % count)}
      />
      <Select label="Page" value={page} onChange={(event) => onTurn(Number(event.target.value))}>
        {[...Array(count).keys()].map((each) => (
          <option key={each} value={each}>
            Page {each + 1} of {count}
          </option>
        ))}
      </Select>
      <IconButton icon={ChevronRight} label="Next page" onClick={() => onTurn((page + 1) % count)} />
    </nav>
  );
}
