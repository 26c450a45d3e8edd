import type { Session, SessionState } from "../../api/types";

/** In the order of the board. */
export const STATES: readonly SessionState[] = ["blocked", "running", "idle", "failed", "stale", "ended"];

export const STATE_LABELS: Record<SessionState, string> = {
  blocked: "Blocked",
  running: "Running",
  idle: "Your move",
  failed: "Failed",
  stale: "Stale",
  ended: "Ended",
};

export interface Filters {
  /** Start-up and housekeeping sessions, in place of work. */
  system: boolean;
  states: readonly SessionState[];
  host: string | null;
  source: string | null;
}

export function readFilters(params: Readonly<Record<string, string>>): Filters {
  const asked = params.state?.split(",") ?? [];
  return {
    system: params.kind === "system",
    states: STATES.filter((state) => asked.includes(state)),
    host: params.host || null,
    source: params.source || null,
  };
}

export const isSystem = (session: Session) => session.kind !== "work";

/** The sessions that pass every filter but the states: what the state chips count. */
export function inScope(sessions: readonly Session[], { system, host, source }: Filters): Session[] {
  return sessions.filter(
    (session) =>
      isSystem(session) === system &&
      session.host === (host ?? session.host) &&
      session.source === (source ?? session.source),
  );
}

/** The longest blocked comes first. Running sessions keep their places, or every event would move the cards. */
function placeInState(session: Session): number {
  if (session.state === "blocked") return session.lastSeen;
  return -(session.state === "running" ? session.startedAt : session.lastSeen);
}

export function arrange(sessions: readonly Session[], states: readonly SessionState[]): Session[] {
  return sessions
    .filter((session) => states.length === 0 || states.includes(session.state))
    .sort(
      (a, b) =>
        STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
        placeInState(a) - placeInState(b) ||
        a.sessionId.localeCompare(b.sessionId),
    );
}
