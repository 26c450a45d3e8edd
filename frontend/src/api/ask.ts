import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { ApiError, api, body, queryClient } from "./client";
import { jsonLines } from "./lines";
import { refresh } from "./refresh";
import type { Answer, AskLine, Grounds, Turn } from "./types";

const LIST = ["ask", "list"];
const CONVERSATIONS_PER_PAGE = 20;
const turnsKey = (id: string | null) => ["ask", "turns", id];

/** No event tells of a worker that came or went, so this polls: faster while nothing can be asked. */
export function useAskStatus() {
  return useQuery({
    queryKey: ["ask", "status"],
    queryFn: ({ signal }) => body(api.GET("/api/ask/status", { signal })),
    staleTime: 0,
    // What was true on the last visit must not be taken for who receives the notes now.
    gcTime: 0,
    refetchInterval: ({ state }) => (state.data?.recipient?.problem === null ? 10_000 : 3000),
  });
}

// These two are never fresh, since another device may have added to them.
export function useConversations() {
  return useInfiniteQuery({
    queryKey: LIST,
    queryFn: ({ pageParam: after, signal }) =>
      body(
        api.GET("/api/ask/history", { params: { query: { limit: CONVERSATIONS_PER_PAGE, after } }, signal }),
      ),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    staleTime: 0,
  });
}

/** With null, those of a conversation that has not begun. */
export function useTurns(id: string | null) {
  return useQuery({
    queryKey: turnsKey(id),
    async queryFn({ signal }): Promise<Turn[]> {
      if (id === null) return [];
      const params = { path: { conversationId: id } };
      const reply = await body(api.GET("/api/ask/history/{conversationId}", { params, signal }));
      return reply.conversation.turns;
    },
    initialData: id === null ? [] : undefined,
    staleTime: 0,
  });
}

export function useDeleteConversation(id: string) {
  return useMutation({
    async mutationFn() {
      const params = { path: { conversationId: id } };
      await body(api.DELETE("/api/ask/history/{conversationId}", { params })).catch((error: unknown) => {
        if (!(error instanceof ApiError && error.status === 404)) throw error;
      });
    },
    onSuccess() {
      queryClient.removeQueries({ queryKey: turnsKey(id) });
      refresh(queryClient, { queryKey: LIST });
    },
  });
}

export interface Progress {
  onGrounds(grounds: Grounds): void;
  /** All of the answer so far, sanitised by the server. */
  onHtml(html: string): void;
}

/**
 * Returns the id of the conversation, once the answer is whole and among its turns. That is a new id if `id`
 * is null or was deleted meanwhile. Throws an error that is fit to show.
 */
export async function ask(id: string | null, question: string, progress: Progress, signal: AbortSignal) {
  const before = queryClient.getQueryData<Turn[]>(turnsKey(id)) ?? [];
  const request = { question, conversationId: id, stream: true, html: true };
  const stream = await body(api.POST("/api/ask", { body: request, parseAs: "stream", signal }));
  const answer = await readAnswer(stream, progress);
  const saved = answer.conversationId;
  if (saved === null) throw new ApiError("The server did not save the answer.", 0);
  queryClient.setQueryData<Turn[]>(turnsKey(saved), [
    ...(saved === id ? before : []),
    { role: "user", content: question, html: null, details: null },
    { role: "assistant", content: answer.answer, html: answer.html, details: answer },
  ]);
  refresh(queryClient, { queryKey: turnsKey(saved) });
  refresh(queryClient, { queryKey: LIST });
  return saved;
}

async function readAnswer(stream: ReadableStream<Uint8Array> | null, progress: Progress): Promise<Answer> {
  let reason = "The connection was lost before the answer was complete.";
  try {
    for await (const line of stream ? jsonLines<AskLine>(stream) : []) {
      if (line.type === "done") return line;
      if (line.type === "meta") progress.onGrounds(line);
      else if (line.type === "delta" && line.html) progress.onHtml(line.html);
      else if (line.type === "error") reason = line.error;
    }
  } catch {
    // Each browser has words of its own for a broken stream, and none are fit to show.
  }
  throw new ApiError(reason, 0);
}
