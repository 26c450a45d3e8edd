import { Compass, Keyboard, Smartphone } from "lucide-react";
import { signedIn } from "../../api/client";
import { href, navigate } from "../../routing";
import { HOME_PANEL } from "../../routing/route";
import { createStore } from "../../store";

const SEEN_KEY = "armillary.tour";

export const openSheet = createStore<"shortcuts" | "phone" | null>(null);

/** The step that the tour is at. One that was `asked` for takes the focus. */
export const tour = createStore<{ step: number; asked: boolean } | null>(null);

signedIn.subscribe(() => openSheet.set(null));

/** Starts the tour, once in each browser. */
export function offerTour(): void {
  try {
    if (localStorage.getItem(SEEN_KEY) !== null) return;
    localStorage.setItem(SEEN_KEY, "seen");
    tour.set({ step: 0, asked: false });
  } catch {
    // Storage is blocked, so it would come back at every visit.
  }
}

function startTour(): void {
  navigate(href(HOME_PANEL));
  tour.set({ step: 0, asked: true });
}

/** Offered by the menu and the palette. */
export const HELP = [
  { label: "Use on a phone", words: "qr install", icon: Smartphone, open: () => openSheet.set("phone") },
  { label: "Keyboard shortcuts", words: "keys help", icon: Keyboard, open: () => openSheet.set("shortcuts") },
  { label: "Take the tour", words: "help", icon: Compass, open: startTour },
];
