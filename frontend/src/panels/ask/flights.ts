import { ask } from "../../api/ask";
import { signedIn } from "../../api/client";
import type { Grounds } from "../../api/types";
import { createStore, useStore } from "../../store";
import { draftOf, NEW, offerDraft, setDraft, storeDrafts } from "./drafts";

/** A question that has no saved answer yet. It lives outside React, so that leaving the panel does not end it. */
export interface Flight {
  question: string;
  /** How many turns came before it. */
  after: number;
  grounds: Grounds | null;
  html: string;
  error: string | null;
  request: AbortController;
}

/** By conversation id, or `NEW`. */
const flights = createStore<ReadonlyMap<string, Flight>>(new Map());

/** A conversation that has just had its first answer, until the panel has gone there. */
export const begun = createStore<{ from: string; id: string } | null>(null);

export const useFlight = (key: string): Flight | undefined => useStore(flights).get(key);

function put(key: string, flight: Flight | null): void {
  const next = new Map(flights.get());
  if (flight) next.set(key, flight);
  else next.delete(key);
  flights.set(next);
}

export async function send(key: string, question: string, after: number): Promise<void> {
  const request = new AbortController();
  let flight: Flight = { question, after, grounds: null, html: "", error: null, request };
  function update(changes: Partial<Flight>): void {
    flight = { ...flight, ...changes };
    if (!request.signal.aborted) put(key, flight);
  }
  update({});
  let saved: string;
  try {
    const progress = {
      onGrounds: (grounds: Grounds) => update({ grounds }),
      onHtml: (html: string) => update({ html }),
    };
    saved = await ask(key === NEW ? null : key, question, progress, request.signal);
  } catch (error) {
    update({ grounds: null, html: "", error: (error as Error).message });
    return;
  }
  if (request.signal.aborted) return;
  put(key, null);
  if (saved === key) return;
  setDraft(saved, draftOf(key));
  setDraft(key, "");
  begun.set({ from: key, id: saved });
}

/** Closing the connection is what stops the model. */
export function abandon(key: string): void {
  flights.get().get(key)?.request.abort();
  put(key, null);
}

/** Ends the question, and gives it back to the composer. */
export function takeBack(key: string): void {
  const flight = flights.get().get(key);
  abandon(key);
  if (flight) offerDraft(key, flight.question);
}

signedIn.subscribe(() => {
  for (const key of flights.get().keys()) abandon(key);
  begun.set(null);
});

addEventListener("pagehide", () => {
  for (const key of flights.get().keys()) takeBack(key);
  storeDrafts();
});
