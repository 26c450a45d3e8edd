import { type Theme, token } from "../../../design/theme";
import type { Face } from "../../../faces/faces";

/** The theme's tokens, as a canvas needs them. Colours are `#rrggbb`. */
export interface Look {
  dark: boolean;
  paper: string;
  ink: string;
  inkSoft: string;
  inkFaint: string;
  accent: string;
  /** Of the marks of activity: cyan, but violet for the past. */
  live: string;
  liveGlow: string;
  liveCore: string;
  danger: string;
  sans: string;
  serif: string;
  groupColor(group: string): string;
  face(nodeId: string): Face;
}

export function readLook(
  theme: Theme,
  groupColor: Look["groupColor"],
  face: Look["face"],
  past = false,
): Look {
  const live = token(past ? "--violet" : "--live");
  return {
    dark: theme === "dark",
    paper: token("--bg"),
    ink: token("--ink"),
    inkSoft: token("--ink-soft"),
    inkFaint: token("--ink-faint"),
    accent: token("--accent"),
    live,
    liveGlow: theme === "dark" ? live : past ? "#a57be8" : "#2bb8d1",
    liveCore: past ? "#f1e6ff" : "#d9faff",
    danger: token("--danger"),
    sans: token("--font-ui"),
    serif: token("--font-serif"),
    groupColor,
    face,
  };
}

export function withAlpha(hex: string, alpha: number): string {
  return `${hex.slice(0, 7)}${Math.round(alpha * 255)
    .toString(16)
    .padStart(2, "0")}`;
}
