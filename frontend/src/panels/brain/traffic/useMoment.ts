import { useMemo } from "react";
import { useBoard } from "../../../api/agents";
import type { Session } from "../../../api/types";

/** All that the live marks are drawn from, in every layout and in the table. */
export interface Moment {
  sessions: readonly Session[];
  /** When they were so, on the server's clock. Null for the present, whose marks cool as time passes. */
  at: number | null;
}

/** The moment that the graph shows. It is null until it has loaded. */
export function useMoment(): { moment: Moment | null; error: Error | null } {
  const { data, error } = useBoard();
  const sessions = data?.sessions;
  const moment = useMemo(() => (sessions ? { sessions, at: null } : null), [sessions]);
  return { moment, error: moment ? null : error };
}
