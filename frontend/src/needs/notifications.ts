import type { Need } from "../api/types";
import { href, navigate } from "../routing";
import { createStore } from "../store";
import { type Ledger, settle } from "./ledger";

const WANTED = "armillary.notify";
const LEDGER = "armillary.notified";
const MAX_APART = 3;

export type Standing = "on" | "off" | "insecure" | "unsupported" | "blocked";

function readStanding(): Standing {
  if (!isSecureContext) return "insecure";
  try {
    if (!("locks" in navigator)) return "unsupported";
    if (Notification.permission === "denied") return "blocked";
    return Notification.permission === "granted" && localStorage.getItem(WANTED) ? "on" : "off";
  } catch {
    return "unsupported";
  }
}

export const standing = createStore(readStanding());
for (const event of ["storage", "focus"]) addEventListener(event, () => standing.set(readStanding()));

/** Equal tags replace each other. */
function show(title: string, text: string, tag: string, link: string): void {
  const notification = new Notification(title, { body: text, tag, icon: "/favicon.svg" });
  notification.onclick = () => {
    focus();
    navigate(link);
    notification.close();
  };
}

export async function switchNotifications(on: boolean): Promise<void> {
  localStorage.removeItem(WANTED);
  if (on && (await Notification.requestPermission()) === "granted") {
    try {
      show("Notifications are on", "This is how Armillary will call you.", "on", href("needs"));
    } catch {
      // Chrome on Android grants the permission, and then shows none that a page makes.
      return standing.set("unsupported");
    }
    localStorage.setItem(WANTED, "1");
  }
  standing.set(readStanding());
}

function readLedger(): Ledger {
  try {
    return JSON.parse(localStorage.getItem(LEDGER) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

const place = (need: Need) => (need.host ? `${need.title} on ${need.host}` : need.title);

/** Announces those of `needs` that no tab of this browser has. */
export async function notify(needs: Need[]): Promise<void> {
  if (standing.get() !== "on") return;
  await navigator.locks.request(LEDGER, () => {
    const [ledger, due] = settle(readLedger(), needs, Date.now(), document.hasFocus());
    localStorage.setItem(LEDGER, JSON.stringify(ledger));
    if (due.length > MAX_APART) {
      show(`${due.length} things need you`, due.slice(0, 5).map(place).join("\n"), "many", href("needs"));
    } else {
      for (const need of due) show(place(need), need.detail ?? "", need.id, need.link);
    }
  });
}
