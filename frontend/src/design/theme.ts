import { createStore, useStore } from "../store";

export type Theme = "light" | "dark";
export type ThemeChoice = Theme | "system";

// public/theme.js reads the same key before the first paint.
const STORAGE_KEY = "armillary.theme";
const prefersLight = matchMedia("(prefers-color-scheme: light)");

function storedChoice(): ThemeChoice {
  try {
    const stored = localStorage.getItem(STORAGE_KEY);
    return stored === "light" || stored === "dark" ? stored : "system";
  } catch {
    return "system";
  }
}

const choice = createStore(storedChoice());
const theme = createStore<Theme>("dark");

/** The value of a token in the present theme, for drawing on a canvas: `token("--accent")`. */
export function token(name: `--${string}`): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

function show(): void {
  const chosen = choice.get();
  const system = prefersLight.matches ? "light" : "dark";
  const next = chosen === "system" ? system : chosen;
  // The document changes first, so that a component which reads tokens on render sees the new ones.
  document.documentElement.dataset.theme = next;
  document.querySelector('meta[name="theme-color"]')?.setAttribute("content", token("--bg"));
  theme.set(next);
}

function choose(next: ThemeChoice): void {
  try {
    localStorage.setItem(STORAGE_KEY, next);
  } catch {
    // Storage is blocked: the choice lasts as long as the tab.
  }
  choice.set(next);
}

choice.subscribe(show);
prefersLight.addEventListener("change", show);
addEventListener("storage", () => choice.set(storedChoice()));
show();

export function useTheme() {
  return { theme: useStore(theme), choice: useStore(choice), choose };
}
