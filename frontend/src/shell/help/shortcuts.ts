import { KEY_HELP, TURN_HELP } from "../../panels/brain/sky/keyboard";

/** Keys, and what they do. */
export type Shortcut = readonly [keys: string, effect: string];

export const SEARCH_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘K" : "Ctrl+K";

/** The timeline shows these below itself, too. */
export const TIMELINE_HELP: readonly Shortcut[] = [
  ["Arrows", "step"],
  ["Shift + ← →", "pan"],
  ["+ −", "zoom"],
  ["0", "fit"],
  ["Enter", "seek"],
  ["Space", "play"],
];

/** Every shortcut, by where it works. */
export const SHORTCUTS: Readonly<Record<string, readonly Shortcut[]>> = {
  Anywhere: [
    [SEARCH_KEYS, "search"],
    ["?", "show these shortcuts"],
    ["Esc", "close a dialog or the reader"],
  ],
  "Search and the filter": [
    ["↑ ↓", "move through the results"],
    ["Enter", "open the result"],
  ],
  "The graph": [
    ...KEY_HELP,
    ["Shift + N", "previous link"],
    ["Space", "open, like Enter"],
    ["Home", "fit, like 0"],
    [TURN_HELP[0], `${TURN_HELP[1]}, in 3D`],
    ["Esc", "clear the filter, walk or lights"],
  ],
  "Time travel’s slider": [
    ["Arrows", "step through time"],
    ["Shift + arrows", "step by a second"],
    ["PgUp PgDn", "leap to more activity"],
    ["Home End", "start or end of the window"],
  ],
  "All notes": [
    ["↑ ↓", "move between rows"],
    ["Home End", "first or last row"],
  ],
  "A flow’s timeline": [...TIMELINE_HELP, ["Esc", "let go of the step"]],
  "Find in a session": [
    ["Enter", "next match"],
    ["Shift + Enter", "previous match"],
  ],
  "Ask and a whisper’s trial": [
    ["Enter", "send"],
    ["Shift + Enter", "new line"],
  ],
  "Editing a fact": [["Enter", "save"]],
  "Charts in Stats": [["Arrows", "read each value"]],
};
