import { type Theme, token } from "../../../design/theme";

/** The theme's tokens, as a canvas needs them. Colours are `#rrggbb`. */
export interface Look {
  dark: boolean;
  paper: string;
  ink: string;
  inkSoft: string;
  inkFaint: string;
  accent: string;
  live: string;
  sans: string;
  serif: string;
  groupColor(group: string): string;
}

export function readLook(theme: Theme, groupColor: (group: string) => string): Look {
  return {
    dark: theme === "dark",
    paper: token("--bg"),
    ink: token("--ink"),
    inkSoft: token("--ink-soft"),
    inkFaint: token("--ink-faint"),
    accent: token("--accent"),
    live: token("--live"),
    sans: token("--font-ui"),
    serif: token("--font-serif"),
    groupColor,
  };
}

export function withAlpha(hex: string, alpha: number): string {
  return `${hex.slice(0, 7)}${Math.round(alpha * 255)
    .toString(16)
    .padStart(2, "0")}`;
}
