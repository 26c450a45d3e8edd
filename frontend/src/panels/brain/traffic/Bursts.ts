import type { Session } from "../../../api/types";
import { heatOf } from "./heat";

/** Events closer together than this, on one node, are one burst. */
export const BURST_MS = 1400;

/** Tells bursts of events from successive states of the board. */
export class Bursts {
  private known: ReadonlyMap<string, Session> | null = null;
  private readonly began = new Map<string, number>();

  /** The nodes where a burst begins. The first board is history, and so is a backlog that arrives late. */
  next(sessions: readonly Session[], now: number): string[] {
    const { known, began } = this;
    this.known = new Map(sessions.map((session) => [session.sessionId, session]));
    if (!known) return [];
    for (const [id, at] of began) if (Math.abs(now - at) >= BURST_MS) began.delete(id);

    const stirred = sessions.flatMap((session) => {
      const before = known.get(session.sessionId);
      if (before && before.lastSeen >= session.lastSeen) return [];
      return heatOf(session, now) === "hot" ? stirredBy(session, before) : [];
    });
    const fresh = [...new Set(stirred)].filter((id) => !began.has(id));
    for (const id of fresh) began.set(id, now);
    return fresh;
  }
}

/** The session's node, and those of its subagents that have started or made a call. */
function stirredBy(session: Session, before: Session | undefined): string[] {
  const calls = new Map(before?.subagents.map(({ id, toolCount }) => [id, toolCount]));
  const busy = session.subagents.filter(
    ({ id, status, toolCount }) => status === "working" && toolCount > (calls.get(id) ?? -1),
  );
  return [session, ...busy].flatMap(({ nodeId }) => nodeId ?? []);
}
