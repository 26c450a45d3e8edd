import { groupColors } from "../../../design/palette";
import type { Theme } from "../../../design/theme";
import { mix } from "../view/geometry";
import { type Band, capBands, type Scheme } from "./bands";
import type { Body } from "./scene";

export interface Tint extends Band {
  /** `#rrggbb` */
  color: string;
  /** On a scale, size repeats what the colour says. */
  size: number;
}

export interface Colouring {
  scheme: Scheme;
  tints: readonly Tint[];
  of: ReadonlyMap<Body, Tint>;
}

/** More hues than this cannot be told apart. */
const MAX_HUES = 11;
// From strong to faint against the ground. No cyan, which is for what is live.
const RAMPS: Record<"age" | "use", Record<Theme, string[]>> = {
  age: {
    dark: ["#fffaf2", "#ffd9bd", "#f7987f", "#d078b4", "#8f7cd8", "#5c6aa3"],
    light: ["#4a0d12", "#861a1e", "#bb3f3a", "#a8538f", "#7f78bd", "#8b95ad"],
  },
  use: {
    dark: ["#f6fbc4", "#c9e885", "#8ccf82", "#55a67c", "#8f7cb8"],
    light: ["#0d3320", "#1c5c2f", "#3b8540", "#6f9f4c", "#8f7aa8"],
  },
};

export function colourBands(scheme: Scheme, bands: readonly Band[], theme: Theme): Colouring {
  const ramp = scheme === "age" || scheme === "use" ? RAMPS[scheme][theme] : null;
  const kept = ramp || scheme === "type" ? bands : capBands(bands, MAX_HUES, `${scheme}:others`);
  const hue = groupColors(
    kept.filter((band) => !band.rest).map((band) => band.key),
    theme,
  );
  const tints = kept.map((band): Tint => {
    const { grade, rest, key } = band;
    if (rest)
      return { ...band, color: hue(key.endsWith(":none") ? "unresolved" : "template"), size: ramp ? 0.6 : 1 };
    if (!ramp || grade === undefined) return { ...band, color: hue(key), size: 1 };
    return {
      ...band,
      color: ramp[Math.round(grade * (ramp.length - 1))] ?? hue(key),
      size: mix(1.5, 0.7, grade),
    };
  });
  return {
    scheme,
    tints,
    of: new Map(tints.flatMap((tint) => tint.members.map((body) => [body, tint] as const))),
  };
}
