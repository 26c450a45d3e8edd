import { signedIn } from "../../api/client";
import { createStore, useStore } from "../../store";

/** Stands for the conversation that has no answer, and so no id, yet. No id can be this. */
export const NEW = "";
const STORED = "armillary-ask-drafts";

const drafts = createStore<ReadonlyMap<string, string>>(restore());
signedIn.subscribe(() => drafts.set(new Map()));

function restore(): Map<string, string> {
  try {
    const stored = new Map<string, string>(JSON.parse(sessionStorage.getItem(STORED) ?? "[]"));
    sessionStorage.removeItem(STORED);
    return stored;
  } catch {
    return new Map();
  }
}

/** Keeps what is typed through a reload of this tab. */
export function storeDrafts(): void {
  try {
    sessionStorage.setItem(STORED, JSON.stringify([...drafts.get()].filter(([, text]) => text)));
  } catch {
    // The browser is set to store nothing.
  }
}

export const draftOf = (key: string): string => drafts.get().get(key) ?? "";
export const useDraft = (key: string): string => useStore(drafts).get(key) ?? "";

export function setDraft(key: string, text: string): void {
  drafts.set(new Map(drafts.get()).set(key, text));
}

/** Puts a question in the composer, above anything else that is there. */
export function offerDraft(key: string, question: string): void {
  const typed = draftOf(key);
  if (typed.trim() !== question) setDraft(key, typed.trim() ? `${question}\n\n${typed}` : question);
}
