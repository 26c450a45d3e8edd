import { useEffect, useRef, useSyncExternalStore } from "react";
import { refreshNeeds, useDismiss, useNeeds } from "../api/needs";
import type { Need } from "../api/types";
import { useRoute } from "../routing";
import { notify } from "./notifications";

const NONE: Need[] = [];
const SEEN_BY_OPENING = ["finished", "failed"];

function onVisibility(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

/** Keeps the list current in a hidden tab too, marks the open session's turn as seen, and notifies. Returns the count. */
export function useAttention(): number {
  const list = useNeeds().data;
  const needs = list?.needs ?? NONE;
  const hidden = useSyncExternalStore(onVisibility, () => document.hidden);
  const { panel, target } = useRoute();
  const { mutate: dismiss } = useDismiss();

  const onScreen = !hidden && panel === "sessions" ? target : null;
  const seen = needs.find(
    (need) => onScreen && need.sessionId === onScreen && SEEN_BY_OPENING.includes(need.kind),
  )?.id;
  useEffect(() => {
    if (seen) dismiss([seen]);
  }, [seen, dismiss]);

  const latest = useRef(list);
  useEffect(() => {
    latest.current = list;
    if (list) void notify(list.needs);
  }, [list]);

  useEffect(() => {
    const pulse = new Worker(new URL("./pulse.worker.ts", import.meta.url), { type: "module" });
    pulse.onmessage = () => {
      // A hidden tab holds no stream, and is just where the count and notifications matter.
      if (document.hidden) refreshNeeds();
      else if (latest.current) void notify(latest.current.needs);
    };
    return () => pulse.terminate();
  }, []);

  return list?.total ?? 0;
}
