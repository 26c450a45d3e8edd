import { useQuery } from "@tanstack/react-query";
import { setServerTime } from "../time/clock";
import { api, body, queryClient } from "./client";
import { patchedQuery, patchItems, reuseItems } from "./patched";
import type { Board, BoardChange, Session } from "./types";

const sessionKey = (session: Session) => session.sessionId;

const board = patchedQuery<Board, BoardChange>(queryClient, {
  key: "agents",
  async fetch(signal) {
    const reply = await body(api.GET("/api/agents", { signal }));
    setServerTime(Date.parse(reply.generatedAt));
    return reply;
  },
  // Replaying a change that is older than the board does no harm: the newer one is next on the stream.
  apply: (data, change) => ({
    generatedAt: change.generatedAt,
    sessions: patchItems(data.sessions, change.sessions, change.removed, sessionKey),
  }),
  reuse: (cached, fresh) => ({ ...fresh, sessions: reuseItems(cached.sessions, fresh.sessions, sessionKey) }),
});

export const patchBoard = board.receive;

/** The live board. An unchanged session keeps its identity. */
export function useBoard() {
  return useQuery(board.options);
}

/** Undefined for a session that has left the board. Other sessions' events cause no render. */
export function useSessionState(sessionId: string) {
  const select = (data: Board) => data.sessions.find((session) => session.sessionId === sessionId)?.state;
  return useQuery({ ...board.options, select }).data;
}
