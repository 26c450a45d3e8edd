import { type KeyboardEvent, type PointerEvent, useLayoutEffect, useMemo, useRef, useState } from "react";
import { AxisScale } from "./AxisScale";
import { Detail } from "./Detail";
import { LaneNames } from "./LaneNames";
import { Plot } from "./Plot";
import { axisOf } from "./timeline/axis";
import type { Lane } from "./timeline/lanes";
import { ROW } from "./timeline/marks";
import { find, type Spot, spotAt, step } from "./timeline/picking";
import { placeOf, type Scale, timeAt } from "./timeline/scale";
import { rulerOf } from "./timeline/view";
import { useGestures } from "./useGestures";
import type { Player } from "./usePlayer";
import { usePlotArea } from "./usePlotArea";

const MOVES: Record<string, { rows?: number; items?: number }> = {
  ArrowLeft: { items: -1 },
  ArrowRight: { items: 1 },
  ArrowUp: { rows: -1 },
  ArrowDown: { rows: 1 },
  PageUp: { rows: -8 },
  PageDown: { rows: 8 },
  Home: { items: -Infinity },
  End: { items: Infinity },
};

export function Timeline({ player, scale, lanes }: { player: Player; scale: Scale; lanes: Lane[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const plot = useRef<HTMLDivElement>(null);
  const { width, firstRow, lastRow } = usePlotArea(scroller, plot);
  const [hovered, setHovered] = useState<Spot | null>(null);
  const [chosen, setChosen] = useState<Spot | null>(null);
  const { from, to } = player.view;
  const ruler = useMemo(() => rulerOf({ from, to }, width), [from, to, width]);
  const axis = useMemo(
    () => axisOf(scale, ruler, -new Date(scale.start).getTimezoneOffset() * 60_000),
    [scale, ruler],
  );

  // New lanes are kept in sight for someone who was looking at the last.
  const rows = useRef(lanes.length);
  useLayoutEffect(() => {
    const added = (lanes.length - rows.current) * ROW;
    rows.current = lanes.length;
    const box = scroller.current;
    if (!box || added <= 0 || !player.following) return;
    if (box.scrollHeight - box.scrollTop - box.clientHeight <= added + 2) box.scrollTop = box.scrollHeight;
  }, [lanes.length, player.following]);

  const gestures = useGestures(plot, player, {
    hover: (x, y) => setHovered(spotAt(lanes, ruler, x, y, 6)),
    leave: () => setHovered(null),
    scroll: (pixels) => scroller.current?.scrollBy(0, pixels),
    tap(x, y, touch) {
      const spot = spotAt(lanes, ruler, x, y, touch ? 16 : 6);
      setChosen(spot);
      if (!spot && !chosen) player.seek(timeAt(scale, ruler.place(x)));
    },
  });

  function scrub(event: PointerEvent) {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    else if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const place = ruler.place(event.clientX - event.currentTarget.getBoundingClientRect().left);
    player.seek(timeAt(scale, Math.max(from, Math.min(to, place))));
  }

  function walk(move: { rows?: number; items?: number }) {
    const spot = step(lanes, chosen, move, from);
    const found = find(lanes, spot);
    setChosen(spot);
    setHovered(null);
    if (!found) return;
    player.reveal((found.item ?? found.lane).from);
    scroller.current?.querySelectorAll(".lane-names li")[found.row]?.scrollIntoView({ block: "nearest" });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [move, here] = [MOVES[event.key], find(lanes, chosen)];
    if (move?.items && event.shiftKey) player.pan(move.items / 4);
    else if (move) walk(move);
    else if (event.key === "+" || event.key === "=") player.zoom(2, pivotOnChosen());
    else if (event.key === "-") player.zoom(0.5, pivotOnChosen());
    else if (event.key === "0") player.fit();
    else if (event.key === " ") player.toggle();
    else if (event.key === "Enter" && here) player.seek((here.item ?? here.lane).start);
    else if (event.key === "Escape") setChosen(null);
    else return;
    event.preventDefault();
  }

  function pivotOnChosen(): number | undefined {
    const here = find(lanes, chosen);
    const share = here ? ((here.item ?? here.lane).from - from) / (to - from) : -1;
    return share >= 0 && share <= 1 ? share : undefined;
  }

  const shown = find(lanes, hovered ?? chosen);
  const playheadX = player.playhead === null ? null : ruler.x(placeOf(scale, player.time));
  return (
    <div
      ref={scroller}
      className="timeline"
      role="application"
      aria-label="Lanes"
      aria-describedby="timeline-keys"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it has keys of its own
      tabIndex={0}
      onKeyDown={onKeyDown}
      onBlur={() => setChosen(null)}
    >
      <div className="timeline-corner" />
      <div className="timeline-axis" onPointerDown={scrub} onPointerMove={scrub}>
        {width > 0 && <AxisScale axis={axis} width={width} />}
        {playheadX !== null && <span className="playhead-grip" style={{ translate: playheadX }} />}
      </div>
      <LaneNames lanes={lanes} />
      <div ref={plot} className="timeline-plot" style={{ height: lanes.length * ROW }} {...gestures}>
        {width > 0 && <Plot lanes={lanes} ruler={ruler} axis={axis} firstRow={firstRow} lastRow={lastRow} />}
        {playheadX !== null && <div className="playhead" style={{ translate: Math.max(-2, playheadX) }} />}
        <Detail found={shown} ruler={ruler} />
      </div>
    </div>
  );
}
