import type { Box } from "../view/geometry";

export interface Stage {
  width: number;
  height: number;
  pixelRatio: number;
  /** Where the camera keeps what it shows: clear of the reader, and of the top bar if that would be in the way. */
  clear: Box;
  /** Everything that lies over the sky, which labels avoid. */
  covers: readonly Box[];
}

const COVERS = "[data-covers]";
/** A sky this much wider than it is tall has empty corners for the controls. */
const CORNERS = 240;
/** The graph does not move over into a narrower strip than this. */
const LEAST_WIDTH = 300;
/** A cover this high is an open list, not a button. */
const TALL = 140;

/** Reads the page. An element over the sky has `data-covers`, whose value may be `pane`, `side`, `bar` or `foot`. */
export function measureStage(root: HTMLElement): Stage {
  const origin = root.getBoundingClientRect();
  const { width, height } = origin;
  const boxOf = (element: Element): Box => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return {
      left: left - origin.left,
      top: top - origin.top,
      right: right - origin.left,
      bottom: bottom - origin.top,
    };
  };

  const clear = { left: 0, top: 0, right: width, bottom: height };
  const pane = root.querySelector('[data-covers="pane"]');
  const beside = pane && boxOf(pane).left > 0;
  if (pane && beside) clear.right = boxOf(pane).left;
  else if (pane) clear.bottom = Math.max(120, boxOf(pane).top);
  const side = root.querySelector('[data-covers="side"]');
  if (side && clear.right - boxOf(side).right > LEAST_WIDTH) clear.left = Math.max(0, boxOf(side).right);
  const bar = root.querySelector('[data-covers="bar"]');
  if (bar && clear.right - height < CORNERS) clear.top = Math.max(0, boxOf(bar).bottom);
  if (side && boxOf(side).right >= width) clear.top = Math.min(boxOf(side).bottom, clear.bottom - 120);
  const foot = root.querySelector('[data-covers="foot"]');
  if (foot && !pane) clear.bottom = Math.max(height / 2, boxOf(foot).top);
  const covers = Array.from(root.querySelectorAll(COVERS), boxOf).filter((box) => box.right > box.left);
  return { width, height, pixelRatio: devicePixelRatio, clear, covers };
}

/** The clear, less the open lists at its sides, for as long as that leaves enough. */
export function roomOf({ clear, covers }: Stage): Box {
  const room = { ...clear };
  for (const { left, right, top, bottom } of covers) {
    if (bottom - top < TALL) continue;
    if (left - room.left > 2 * LEAST_WIDTH) room.right = Math.min(room.right, left);
    else if (room.right - right > 2 * LEAST_WIDTH) room.left = Math.max(room.left, right);
  }
  return room;
}

/** A sheet has left only a strip of sky, too little to show the whole graph in. */
export function isCramped({ clear, height }: Stage): boolean {
  return clear.bottom < height / 2;
}

/** Calls back when `measureStage` may give something new, until `signal` aborts. */
export function watchStage(root: HTMLElement, changed: () => void, signal: AbortSignal): void {
  const sizes = new ResizeObserver(changed);
  for (const element of [root, ...root.querySelectorAll(COVERS)]) sizes.observe(element);
  signal.addEventListener("abort", () => sizes.disconnect());

  // Moving the window to another screen changes the pixel ratio and nothing else.
  const watchRatio = () => {
    const onChange = () => {
      changed();
      watchRatio();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onChange, {
      once: true,
      signal,
    });
  };
  watchRatio();
}
