import type { Theme } from "./theme";

type Hue = Record<Theme, string>;

// No cyan, which is kept for what is live, and no brass, which is the accent.
const HUES: readonly Hue[] = [
  { dark: "#f59e85", light: "#b8482a" },
  { dark: "#93d6a0", light: "#2f7a45" },
  { dark: "#86aefb", light: "#2b58b4" },
  { dark: "#c6a3f7", light: "#7444b8" },
  { dark: "#f297bd", light: "#b03570" },
  { dark: "#cbd97f", light: "#687512" },
  { dark: "#a6a9f0", light: "#47479a" },
  { dark: "#d9b8a0", light: "#80573a" },
  { dark: "#e08ee6", light: "#962f9c" },
  { dark: "#a9c7b8", light: "#466a5a" },
  { dark: "#ee7f88", light: "#a02434" },
  { dark: "#b4c8e8", light: "#47627f" },
];

const USUAL_HUE = new Map([
  ["project", 0],
  ["lesson", 1],
  ["machine", 2],
  ["idea", 3],
  ["routine", 4],
  ["application", 5],
  ["@memory", 8],
]);

const STARLIGHT: Hue = { dark: "#e8e2d2", light: "#2c3347" };

const NEUTRAL = new Map<string, Hue>([
  ["root", STARLIGHT],
  ["template", { dark: "#8f9ab3", light: "#727784" }],
  ["unresolved", { dark: "#6d7893", light: "#8f8a7c" }],
]);

function hash(text: string): number {
  let value = 0;
  for (let i = 0; i < text.length; i++) value = (value * 31 + text.charCodeAt(i)) >>> 0;
  return value;
}

/**
 * The `#rrggbb` colour of each group. A group prefers the hue that its name hashes to, so colours seldom
 * move as the vault grows, and no two groups share one while another is free.
 */
export function groupColors(groups: Iterable<string>, theme: Theme): (group: string) => string {
  const names = [...new Set(groups)].filter((name) => !NEUTRAL.has(name)).sort();
  const slots = new Map([...USUAL_HUE].filter(([name]) => names.includes(name)));
  const taken = new Set(slots.values());
  const preferred = (name: string) => USUAL_HUE.get(name) ?? hash(name) % HUES.length;
  for (const name of names.filter((each) => !slots.has(each))) {
    if (taken.size === HUES.length) taken.clear();
    let slot = preferred(name);
    while (taken.has(slot)) slot = (slot + 1) % HUES.length;
    taken.add(slot);
    slots.set(name, slot);
  }
  return (group) => (NEUTRAL.get(group) ?? HUES[slots.get(group) ?? preferred(group)] ?? STARLIGHT)[theme];
}
