import { useMemo } from "react";
import { useReplay } from "../../../api/replay";
import { href, navigate, parseRoute, useRoute } from "../../../routing";
import { createStore, useStore } from "../../../store";
import { openingOf, stretchesOf } from "./stretches";
import { formatSpan, parseSpan, type Span, within } from "./window";

/** The moment while it is moving. The address gets it when it comes to rest. */
export const playhead = createStore<number | null>(null);

/** The window that the address names, or null for the present. */
export function useWindow(): Span | null {
  const { past } = useRoute().params;
  return useMemo(() => parseSpan(past), [past]);
}

/** Leaving the present and coming back to it are steps in the history. Changing the window is not. */
export function travel(window: Span | null, moment?: number): void {
  const { panel, target, params } = parseRoute(location.hash);
  const changes = { past: window && formatSpan(window), moment: moment?.toString() };
  playhead.set(null);
  navigate(href(panel, target, { ...params, ...changes }), { replace: Boolean(window && params.past) });
}

/** Its caller renders at each move of the moment. */
export function usePast() {
  const window = useWindow();
  const query = useReplay(window);
  const replay = query.data;
  const named = Number(useRoute().params.moment || Number.NaN);
  const moving = useStore(playhead);
  const { stretches, opening } = useMemo(() => {
    if (!window || !replay) return { stretches: [], opening: window?.to ?? 0 };
    const stretches = stretchesOf(replay, window);
    return { stretches, opening: openingOf(replay.activity, stretches, window) };
  }, [window, replay]);
  const at = window ? within(window, moving ?? (Number.isFinite(named) ? named : opening)) : 0;
  return { window, query, stretches, at };
}
