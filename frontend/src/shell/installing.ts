import { createStore } from "../store";

interface InstallOffer extends Event {
  prompt(): Promise<unknown>;
}

/** Set while the browser is willing to install the dashboard. Safari and Firefox never say so. */
export const installOffer = createStore<InstallOffer | null>(null);

export const isInstalled = (): boolean => matchMedia("(display-mode: standalone)").matches;

export function prepareInstalling(): void {
  addEventListener("beforeinstallprompt", (event) => installOffer.set(event as InstallOffer));
  addEventListener("appinstalled", () => installOffer.set(null));
  // Plain HTTP has no service workers, and a private window may refuse one. All else works without it.
  if (import.meta.env.PROD) navigator.serviceWorker?.register("/service-worker.js").catch(() => undefined);
}
