import { Box, CircleDot, History, Table2, Waypoints } from "lucide-react";
import { lazy, Suspense, useDeferredValue, useEffect, useRef } from "react";
import type { Graph } from "../../api/types";
import { IconButton } from "../../components/Button";
import { Segmented } from "../../components/Segmented";
import { Loading } from "../../components/States";
import { Reader } from "../../reader/Reader";
import { serverNow } from "../../time/clock";
import { FilterBox } from "./controls/FilterBox";
import { KeyHelp } from "./controls/KeyHelp";
import { LayoutNote } from "./controls/LayoutNote";
import { Legend } from "./controls/Legend";
import { LightsNote } from "./controls/LightsNote";
import { Now } from "./controls/Now";
import { SpaceNote } from "./controls/SpaceNote";
import { Tooltip } from "./controls/Tooltip";
import { WalkBar, WalkNote } from "./controls/Walks";
import { ZoomButtons } from "./controls/ZoomButtons";
import type { Body } from "./model/scene";
import { travel, useWindow } from "./past/usePast";
import { lastOf, USUAL_MS } from "./past/window";
import { useStillness } from "./sky/motion";
import { useBrainRoute } from "./useBrainRoute";
import { useFacets } from "./useFacets";
import { useLights } from "./useLights";
import { usePose } from "./usePose";
import { useBodies, useLit, useShown } from "./useScene";
import { useSky } from "./useSky";
import { useSpace } from "./useSpace";
import { useNamed, useWalk } from "./useWalk";

const AllNotes = lazy(() => import("./table/AllNotes"));
const TimeBar = lazy(() => import("./past/TimeBar"));

const LAYOUTS = [
  { value: "rings", label: "Rings", icon: CircleDot },
  { value: "force", label: "Force", icon: Waypoints },
  { value: "3d", label: "3D", icon: Box },
  { value: "table", label: "Table", icon: Table2 },
] as const;

/** The sky or its table, their controls and the reader. */
export function Chart({ graph }: { graph: Graph }) {
  const route = useBrainRoute();
  const { target, hidden, query, spacing } = route;
  const table = route.layout === "table";
  const past = useWindow();
  const lights = useLights();
  const scene = useBodies(graph);
  const facets = useFacets(scene, route.scheme, table);
  const { colouring } = facets;
  const shown = useShown(scene, hidden, colouring);
  const walked = useWalk(scene, shown, route.walk);
  const { walk } = walked;
  const { matches, lit } = useLit(scene, shown, useDeferredValue(query), lights, walk);
  const selected = useNamed(scene, target);
  const { space, failed } = useSpace(route.layout === "3d", scene, colouring);
  const layout = space ? "3d" : route.layout === "force" ? "force" : "rings";
  const onChoose = (body: Body | null) => route.open(body?.node ?? null);
  const content = { scene, layout, space, spacing, colouring, shown, lit, walk, selected, onChoose } as const;
  const { sky, root, canvas, overlay } = useSky(content, !table, past !== null);
  usePose(layout === route.layout ? sky : null);
  const still = useStillness();
  const filter = useRef<HTMLInputElement>(null);
  const clock = useRef<HTMLButtonElement>(null);
  const reading = Boolean(target);

  const focusView = () => {
    const row = root.current?.querySelector<HTMLElement>(".notes [aria-current]");
    (canvas.current ?? row ?? root.current?.querySelector<HTMLElement>(".notes-scroll"))?.focus();
  };
  const close = () => {
    focusView();
    route.open(null);
  };

  const leavePast = () => {
    clock.current?.focus();
    travel(null);
  };

  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const busy =
        event.target instanceof Element &&
        event.target.closest("input:not([type=radio], [type=range]), textarea, select, dialog");
      if (busy || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
      if (event.key === "/") filter.current?.select();
      else if (event.key === "Escape" && target) close();
      else if (event.key === "Escape" && query) route.setQuery("");
      else if (event.key === "Escape" && route.walk.from) route.endWalk();
      else if (event.key === "Escape" && lights.on) lights.clear();
      else if (event.key === "Escape" && past) leavePast();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return (
    <div className="brain-frame" data-past={past ? "" : undefined}>
      <div
        ref={root}
        className="brain"
        data-reading={reading ? "" : undefined}
        data-still={still ? "" : undefined}
        data-table={table ? "" : undefined}
      >
        <h1 className="visually-hidden">Brain</h1>
        <div className="brain-bar">
          <FilterBox
            ref={filter}
            query={query}
            matches={matches}
            unlisted={table}
            onQuery={route.setQuery}
            onPoint={(body) => sky?.point(body?.id ?? null)}
            onOpen={onChoose}
            onLeave={focusView}
          />
          <div className="brain-layouts" data-covers="bar">
            <IconButton
              ref={clock}
              className="brain-clock"
              icon={History}
              label="Travel in time"
              aria-pressed={past !== null}
              onClick={() => travel(past ? null : lastOf(USUAL_MS, serverNow()))}
            />
            <Segmented label="Layout" value={route.layout} options={LAYOUTS} onChange={route.setLayout} />
          </div>
        </div>
        {!table && (
          <>
            {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: the role hands the arrow keys to the page */}
            <canvas
              ref={canvas}
              className="brain-sky"
              role="application"
              aria-label="Graph of the vault"
              aria-describedby="brain-keys"
              data-lit={lit?.size}
              tabIndex={0}
            />
            <canvas ref={overlay} className="brain-overlay" hidden />
          </>
        )}
        <LightsNote lights={lights} lit={lit?.size} filtering={matches !== null} />
        <WalkNote route={route} walked={walked} onFind={() => filter.current?.select()} onEnd={focusView} />
        {table ? (
          <Suspense fallback={<Loading label="Listing the notes…" />}>
            <AllNotes {...{ route, scene, shown, lit, walk, selected, facets }} />
          </Suspense>
        ) : (
          <>
            <KeyHelp id="brain-keys" turns={space !== null} />
            <Legend route={route} scene={scene} orbits={sky?.arrangement.rings.orbits} facets={facets} />
            <Now sky={sky} scene={scene} shown={shown} lit={lit} reading={reading} />
            <ZoomButtons sky={sky} matches={lit && [...lit]} />
            {route.layout === "3d" && <SpaceNote globe={space?.globe} failed={failed} />}
            {sky && <LayoutNote sky={sky} />}
            {sky && <Tooltip sky={sky} />}
          </>
        )}
        {target && (
          <div className="brain-reader" data-covers="pane" onClickCapture={route.keepViewOnLink}>
            <Reader target={target} anchor={route.anchor} onClose={close} />
            {selected && <WalkBar route={route} walked={walked} body={selected} />}
          </div>
        )}
      </div>
      {past && (
        <Suspense>
          <TimeBar window={past} onLeave={leavePast} />
        </Suspense>
      )}
    </div>
  );
}
