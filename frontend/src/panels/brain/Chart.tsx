import { CircleDot, Waypoints } from "lucide-react";
import { useDeferredValue, useEffect, useMemo, useRef } from "react";
import { findNode } from "../../api/graph";
import type { Graph } from "../../api/types";
import { Segmented } from "../../components/Segmented";
import { Reader } from "../../reader/Reader";
import { FilterBox } from "./controls/FilterBox";
import { KeyHelp } from "./controls/KeyHelp";
import { LayoutNote } from "./controls/LayoutNote";
import { Legend } from "./controls/Legend";
import { LightsNote } from "./controls/LightsNote";
import { Now } from "./controls/Now";
import { Tooltip } from "./controls/Tooltip";
import { ZoomButtons } from "./controls/ZoomButtons";
import type { Body } from "./model/scene";
import { useStillness } from "./sky/motion";
import { useBrainRoute } from "./useBrainRoute";
import { useLights } from "./useLights";
import { useScene } from "./useScene";
import { useSky } from "./useSky";

const LAYOUTS = [
  { value: "rings", label: "Rings", icon: CircleDot },
  { value: "force", label: "Force", icon: Waypoints },
] as const;

/** The sky, its controls and the reader. */
export function Chart({ graph }: { graph: Graph }) {
  const route = useBrainRoute();
  const { target, layout, hidden, query } = route;
  const lights = useLights();
  const { scene, shown, matches, lit } = useScene(graph, hidden, useDeferredValue(query), lights);
  const node = useMemo(() => (target ? findNode(graph.nodes, target) : undefined), [graph.nodes, target]);
  const selected = (node && scene.byId.get(node.id)) ?? null;
  const onChoose = (body: Body | null) => route.open(body?.node ?? null);
  const { sky, root, canvas, overlay } = useSky({ scene, layout, shown, lit, selected, onChoose });
  const still = useStillness();
  const filter = useRef<HTMLInputElement>(null);

  const close = () => {
    route.open(null);
    canvas.current?.focus();
  };

  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const busy =
        event.target instanceof Element &&
        event.target.closest("input:not([type=radio]), textarea, select, dialog");
      if (busy || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
      if (event.key === "/") filter.current?.select();
      else if (event.key === "Escape" && target) close();
      else if (event.key === "Escape" && query) route.setQuery("");
      else if (event.key === "Escape" && lights.on) lights.clear();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return (
    <div
      ref={root}
      className="brain"
      data-reading={target ? "" : undefined}
      data-still={still ? "" : undefined}
    >
      <h1 className="visually-hidden">Brain</h1>
      <div className="brain-bar">
        <FilterBox
          ref={filter}
          query={query}
          matches={matches}
          onQuery={route.setQuery}
          onPoint={(body) => sky?.point(body?.id ?? null)}
          onOpen={onChoose}
          onLeave={() => canvas.current?.focus()}
        />
        <div className="brain-layouts" data-covers="bar">
          <Segmented label="Layout" value={layout} options={LAYOUTS} onChange={route.setLayout} />
        </div>
      </div>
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
      <LightsNote lights={lights} lit={lit?.size} filtering={matches !== null} />
      <KeyHelp id="brain-keys" />
      <Legend
        scene={scene}
        orbits={sky?.arrangement.rings.orbits}
        hidden={hidden}
        onHide={route.setHidden}
        reading={Boolean(target)}
      />
      <Now sky={sky} scene={scene} shown={shown} lit={lit} reading={Boolean(target)} />
      <ZoomButtons sky={sky} matches={lit && [...lit]} />
      {sky && <LayoutNote sky={sky} />}
      {sky && <Tooltip sky={sky} />}
      {target && (
        <div className="brain-reader" data-covers="pane" onClickCapture={route.keepViewOnLink}>
          <Reader target={target} anchor={route.anchor} onClose={close} />
        </div>
      )}
    </div>
  );
}
