import { type MouseEvent, useLayoutEffect } from "react";
import { href, navigate, parseRoute, useRoute } from "../../routing";
import { useStore } from "../../store";
import { NEW, offerDraft } from "./drafts";
import { begun } from "./flights";

/**
 * The view's address: `#/ask/<conversation>?note=<path>&at=<anchor>&turn=<the answer that is lit>`.
 * `#/ask?q=<question>` fills the composer, and sends nothing.
 */
export function useAskRoute() {
  const { panel, target, params } = useRoute();
  const { note, at, turn, q } = params;
  const latest = useStore(begun);
  const asked = panel === "ask" && target === null ? q : undefined;
  const arrived = panel === "ask" && !asked && latest?.from === (target ?? NEW) ? latest.id : null;

  useLayoutEffect(() => {
    if (asked) {
      offerDraft(NEW, asked);
      navigate(href("ask"), { replace: true });
    } else if (arrived) navigate(href("ask", arrived, { note, at }));
    begun.set(null);
  }, [asked, arrived, note, at]);

  // Taken early, so that the list of conversations does not flash up between the stream and its saved turn.
  const id = arrived ?? target;
  return {
    id,
    note: note ?? null,
    anchor: at ?? null,
    turn: turn ? Number(turn) : null,
    read: (path: string | null) => navigate(href("ask", id, { note: path, turn })),
    /** A link to a note opens it beside the conversation. In a new tab it still leads to the graph. */
    keepOnLink(event: MouseEvent) {
      const link = (event.target as Element).closest('a[href^="#/brain/"]');
      if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
      event.preventDefault();
      const to = parseRoute(link.getAttribute("href") ?? "");
      const from = link.closest<HTMLElement>("[data-turn]")?.dataset.turn ?? turn;
      navigate(href("ask", id, { note: to.target, at: to.params.at, turn: from }));
    },
  };
}
