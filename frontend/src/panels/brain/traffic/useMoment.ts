import { useMemo } from "react";
import { useBoard } from "../../../api/agents";
import type { Session } from "../../../api/types";
import { type Touch, useRecentUse } from "../../../api/use";
import { momentOf } from "../past/moments";
import { usePast } from "../past/usePast";

/** All that the live marks are drawn from, in every layout and in the table. */
export interface Moment {
  sessions: readonly Session[];
  /** The notes that were used just before, in order of time. */
  touches: readonly Touch[];
  /** When they were so, on the server's clock. Null for the present, whose marks cool as time passes. */
  at: number | null;
}

/** The moment that the graph shows. It is null until it has loaded. */
export function useMoment(): { moment: Moment | null; error: Error | null } {
  const { window, query, at } = usePast();
  const board = useBoard();
  const recent = useRecentUse(!window).data?.touches;
  const [sessions, replay] = [board.data?.sessions, query.data];
  const now = useMemo(() => sessions && { sessions, touches: recent ?? [], at: null }, [sessions, recent]);
  const then = useMemo(() => replay && momentOf(replay, at), [replay, at]);
  const moment = (window ? then : now) ?? null;
  return { moment, error: moment ? null : (window ? query : board).error };
}
