import { useCallback, useEffect, useRef, useState } from "react";
import { setParams } from "../../../routing";
import { advance } from "./stretches";
import { playhead } from "./usePast";
import type { Span } from "./window";

/** Safari refuses a page that rewrites its history many times a second. */
const REST_MS = 300;
const TICK_MS = 100;
export const SPEEDS = [10, 60, 600, 1] as const;

function settle(): void {
  const at = playhead.get();
  if (at === null) return;
  setParams({ moment: String(at) });
  playhead.set(null);
}

/** Moves the moment, by hand or by playing. */
export function usePlayhead(window: Span, stretches: readonly Span[], at: number) {
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState<(typeof SPEEDS)[number]>(SPEEDS[0]);
  const rest = useRef<ReturnType<typeof setTimeout>>(undefined);

  const pause = useCallback(() => {
    clearTimeout(rest.current);
    setPlaying(false);
    settle();
  }, []);

  // Another entry of the history, or another window, has a moment of its own.
  // biome-ignore lint/correctness/useExhaustiveDependencies: as above
  useEffect(() => {
    const drop = () => {
      clearTimeout(rest.current);
      setPlaying(false);
      playhead.set(null);
    };
    addEventListener("popstate", drop);
    return () => {
      removeEventListener("popstate", drop);
      drop();
    };
  }, [window]);

  useEffect(() => {
    if (!playing) return;
    let last = performance.now();
    const timer = setInterval(() => {
      // A hidden tab is ticked rarely, and must not race ahead for it.
      const elapsed = Math.min(4 * TICK_MS, performance.now() - last);
      last = performance.now();
      const from = playhead.get();
      if (from === null) return;
      playhead.set(advance(stretches, window, from, Math.max(1, elapsed * speed)));
      if (playhead.get() === window.to) pause();
    }, TICK_MS);
    return () => clearInterval(timer);
  }, [playing, speed, stretches, window, pause]);

  return {
    playing,
    speed,
    nextSpeed: () => setSpeed(SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length] ?? speed),
    toggle() {
      if (playing) return pause();
      clearTimeout(rest.current);
      const over = at >= (stretches.at(-1)?.to ?? window.to);
      playhead.set(over ? (stretches[0]?.from ?? window.from) : at);
      setPlaying(true);
    },
    seek(to: number) {
      setPlaying(false);
      playhead.set(to);
      clearTimeout(rest.current);
      rest.current = setTimeout(settle, REST_MS);
    },
    pause,
  };
}
