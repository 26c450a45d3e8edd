import { useEffect, useLayoutEffect, useRef } from "react";
import { parseRoute, setParams, useRoute } from "../../routing";
import type { Sky } from "./sky/Sky";
import type { Pose } from "./view/pose";

/** Safari refuses a page that rewrites its history many times a second. */
const REST_MS = 300;
const LEAVING_KEYS = ["Enter", " ", "Escape"];

function storedPose(): Pose | null {
  const { cam = null, turn = null } = parseRoute(location.hash).params;
  return (history.state?.pose as Pose | undefined) ?? (cam || turn ? { cam, turn } : null);
}

/** Every pose goes into the history's entry. The address shows only what a person chose, so that it stays short. */
function storePose({ guide, rig }: Sky): void {
  const { panel, params } = parseRoute(location.hash);
  if (panel !== "brain") return;
  const { pose } = guide;
  if (JSON.stringify(pose) !== JSON.stringify(history.state?.pose)) history.replaceState({ pose }, "");
  const cam = rig.byHand ? pose.cam : null;
  if (cam !== (params.cam ?? null) || pose.turn !== (params.turn ?? null))
    setParams({ cam, turn: pose.turn });
}

export function forgetPose(): void {
  history.replaceState(null, "");
  setParams({ cam: null, turn: null });
}

/**
 * Keeps the camera in the present entry of the history, adding none, and puts it back on coming to an entry
 * again. Give null while the sky is not yet in the layout that the address names.
 */
export function usePose(sky: Sky | null): void {
  const route = useRoute();
  const arrival = useRef<"load" | "history" | null>("load");
  const timer = useRef(0);

  useEffect(() => {
    const arrive = () => {
      arrival.current = "history";
      clearTimeout(timer.current);
      timer.current = 0;
    };
    addEventListener("popstate", arrive);
    return () => removeEventListener("popstate", arrive);
  }, []);

  // After the sky has taken in the new selection, whose own camera move this replaces.
  useLayoutEffect(() => {
    if (!sky) return;
    const pose = arrival.current && storedPose();
    if (pose) {
      sky.guide.restore(pose, arrival.current === "load" ? 0 : 600);
      sky.rig.byHand = Boolean(route.params.cam);
    }
    arrival.current = null;
    if (!history.state?.pose) storePose(sky);
  }, [sky, route]);

  useEffect(() => {
    if (!sky) return;
    const flush = () => {
      if (!timer.current) return;
      clearTimeout(timer.current);
      timer.current = 0;
      storePose(sky);
    };
    const unsubscribe = sky.guide.moves.subscribe(() => {
      clearTimeout(timer.current);
      timer.current = window.setTimeout(flush, REST_MS);
    });
    // Ahead of whatever may leave this entry.
    const life = new AbortController();
    const first = { capture: true, signal: life.signal };
    addEventListener("pointerup", flush, first);
    addEventListener("keydown", ({ key }) => LEAVING_KEYS.includes(key) && flush(), first);
    return () => {
      life.abort();
      unsubscribe();
      clearTimeout(timer.current);
      timer.current = 0;
    };
  }, [sky]);
}
