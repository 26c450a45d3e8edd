import { createStore, useStore } from "../../../store";
import { clamp, easeInOut } from "../view/geometry";

export type MotionChoice = "on" | "auto" | "off";

const STORAGE_KEY = "armillary.motion";
const reduced = matchMedia("(prefers-reduced-motion: reduce)");

function storedChoice(): MotionChoice {
  try {
    const stored = localStorage.getItem(STORAGE_KEY);
    return stored === "on" || stored === "off" ? stored : "auto";
  } catch {
    return "auto";
  }
}

const choice = createStore(storedChoice());
const stillness = createStore(prefersStillness());
const settle = () => stillness.set(prefersStillness());
choice.subscribe(settle);
reduced.addEventListener("change", settle);
addEventListener("storage", () => choice.set(storedChoice()));

export function prefersStillness(): boolean {
  if (choice.get() !== "auto") return choice.get() === "off";
  // Asked afresh, since reading `reduced.matches` between frames can swallow its change event.
  return matchMedia(reduced.media).matches;
}

export function useStillness(): boolean {
  return useStore(stillness);
}

function choose(next: MotionChoice): void {
  try {
    localStorage.setItem(STORAGE_KEY, next);
  } catch {
    // Storage is blocked: the choice lasts as long as the tab.
  }
  choice.set(next);
}

export function useMotionChoice() {
  return { choice: useStore(choice), choose };
}

/** Starts a movement, and returns its eased progress at any later time. With motion off it is over at once. */
export function startEasing(milliseconds: number, ease = easeInOut): (now: number) => number {
  if (milliseconds === 0 || prefersStillness()) return () => 1;
  const start = performance.now();
  return (now) => ease(clamp((now - start) / milliseconds, 0, 1));
}
