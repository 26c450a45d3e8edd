import { useEffect, useEffectEvent, useRef, useState } from "react";
import { parseRoute, setParams, useRoute } from "../../routing";
import { type Position, positionParams, readPosition } from "./timeline/address";
import { advance, speedFor } from "./timeline/replay";
import { clamp, placeOf, type Scale } from "./timeline/scale";
import { type Framing, follows, pan, reveal, viewOf, zoom } from "./timeline/view";

export type Player = ReturnType<typeof usePlayer>;

// Safari throws at a page that rewrites its address on every frame.
const ADDRESS_DELAY_MS = 300;
const LONGEST_FRAME_MS = 250;

/** The playhead and the framing, kept in the address whenever they come to rest. */
function usePosition(start: number) {
  const route = useRoute();
  const [position, setPosition] = useState(() => readPosition(route.params, start));
  const spell = (some: Position) => JSON.stringify(positionParams(some, start));
  const addressed = spell(readPosition(route.params, start));
  const written = useRef(addressed);

  const adopt = useEffectEvent(() => setPosition(readPosition(route.params, start)));
  useEffect(() => {
    if (addressed !== written.current) adopt();
    written.current = addressed;
  }, [addressed]);

  const write = useEffectEvent((settled: Position) => {
    if (parseRoute(location.hash).target !== route.target) return;
    const params = positionParams(settled, start);
    written.current = spell(readPosition(params, start));
    setParams(params);
  });
  useEffect(() => {
    const timer = setTimeout(() => write(position), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [position]);

  return [position, setPosition] as const;
}

export function usePlayer(scale: Scale, live: boolean) {
  const [{ playhead, framing }, setPosition] = usePosition(scale.start);
  const [started, setStarted] = useState(false);
  const [speed, setSpeed] = useState(() => speedFor(scale));
  const playing = started && playhead !== null;

  const moved = (before: Position, time: number): Position => ({
    playhead: time < scale.end ? Math.max(time, scale.start) : null,
    framing: reveal(scale, before.framing, placeOf(scale, time)),
  });
  const reframe = (change: (framing: Framing) => Framing) =>
    setPosition((before) => ({ ...before, framing: change(before.framing) }));

  const onFrame = useEffectEvent((elapsedMs: number) =>
    setPosition((before) => {
      if (before.playhead === null) return before;
      const after = moved(before, advance(scale, before.playhead, elapsedMs, speed));
      // Someone who has moved the view off the playhead is not pulled back to it.
      const inView = reveal(scale, before.framing, placeOf(scale, before.playhead)) === before.framing;
      return inView ? after : { ...after, framing: before.framing };
    }),
  );
  useEffect(() => {
    if (!playing) return;
    let last = performance.now();
    let frame = requestAnimationFrame(function each(now) {
      onFrame(clamp(now - last, 0, LONGEST_FRAME_MS));
      last = now;
      frame = requestAnimationFrame(each);
    });
    return () => cancelAnimationFrame(frame);
  }, [playing]);

  const time = clamp(playhead ?? scale.end, scale.start, scale.end);
  const view = viewOf(scale, framing);

  /** Buttons and keys zoom about the playhead, or else the end of a live run, or else the middle. */
  function usualPivot(): number {
    const share = (placeOf(scale, time) - view.from) / (view.to - view.from);
    return (playhead !== null || live) && share >= 0 && share <= 1.001 ? Math.min(share, 1) : 0.5;
  }

  return {
    playhead,
    time,
    view,
    playing,
    speed,
    setSpeed,
    zoomed: framing !== null,
    following: playhead === null && follows(framing),
    toggle() {
      if (!playing) setPosition((before) => moved(before, time < scale.end ? time : scale.start));
      setStarted(!playing);
    },
    seek(to: number) {
      setStarted(playing);
      setPosition((before) => moved(before, to));
    },
    follow: () =>
      setPosition((before) => ({ playhead: null, framing: pan(scale, before.framing, Infinity) })),
    zoom: (factor: number, pivot = usualPivot()) => reframe((before) => zoom(scale, before, factor, pivot)),
    pan: (screens: number) => reframe((before) => pan(scale, before, screens)),
    reveal: (place: number) => reframe((before) => reveal(scale, before, place)),
    fit: () => reframe(() => null),
  };
}
