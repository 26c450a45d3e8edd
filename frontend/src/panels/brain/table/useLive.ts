import { useMemo } from "react";
import { STATE_LABELS, STATES } from "../../agents/board";
import type { Body } from "../model/scene";
import { WAYS } from "../model/ways";
import type { Visible } from "../traffic/survey";
import { useTraffic } from "../traffic/useTraffic";
import type { Live } from "./NoteRow";

/** The graph's live marks, in words. */
export function useLive(visible: Visible): ReadonlyMap<Body, Live> {
  const { sites } = useTraffic(null, visible).traffic;
  return useMemo(() => {
    const live = new Map<Body, Live>();
    for (const { body, sessions, errands, touches } of sites.values()) {
      // The most urgent session comes first.
      const state = sessions[0]?.state ?? "running";
      const words = [
        ...sessions.map((session) => `${STATE_LABELS[session.state]} on ${session.host}`),
        ...errands.map(({ session }) => `Working on ${session.host}`),
        ...touches.map(({ how, host }) => `${WAYS[how]} on ${host}`),
      ];
      live.set(body, { state, rank: STATES.indexOf(state), words: [...new Set(words)].join(", ") });
    }
    return live;
  }, [sites]);
}
