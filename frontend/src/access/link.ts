import { api, signedIn } from "../api/client";
import { href, navigate } from "../routing";
import { HOME_PANEL } from "../routing/route";
import { createStore } from "../store";
import { signIn } from "./session";

const ASKED_KEY = "armillary.asked-view";
const ASKED_LASTS_MS = 15 * 60_000;

/** Why the last sign-in link did not work. */
export const linkFailure = createStore<string | null>(null);

/** A link from the terminal opens in a new tab, which can find the view that was asked for only in storage. */
export function rememberView(): void {
  try {
    localStorage.setItem(ASKED_KEY, JSON.stringify({ hash: location.hash, at: Date.now() }));
  } catch {
    // Storage is blocked: the link leads to the home panel.
  }
}

export function takeRememberedView(): string {
  try {
    const asked = JSON.parse(localStorage.getItem(ASKED_KEY) ?? "{}");
    localStorage.removeItem(ASKED_KEY);
    if (Date.now() - asked.at < ASKED_LASTS_MS && asked.hash.startsWith("#/")) return asked.hash;
  } catch {
    // As above.
  }
  return href(HOME_PANEL);
}

let redeeming = false;

/** Spends a link's code, then takes it out of the address and the history. */
export async function redeemLink(code: string): Promise<void> {
  if (redeeming) return;
  redeeming = true;
  try {
    await signIn({ code });
    linkFailure.set(null);
  } catch (error) {
    // A spent link is no obstacle to a browser that is signed in already.
    const status = await api.GET("/api/status").catch(() => null);
    const welcome = status?.response.ok ?? false;
    linkFailure.set(welcome ? null : (error as Error).message);
    signedIn.set(welcome);
  }
  redeeming = false;
  navigate(takeRememberedView(), { replace: true });
}
