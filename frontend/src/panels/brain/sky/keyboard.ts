import { centreOf, type Point } from "../view/geometry";
import { pick, stepToward } from "../view/picking";
import type { Sky } from "./Sky";

export const ZOOM_STEP = 1.6;
const PAN_STEP = 120;
const TURN_STEP = 44;
const GLIDE_MS = 220;

const DIRECTIONS = new Map<string, Point>([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

/** By the key's place, since the letters there differ between keyboards. */
const TURNS = new Map<string, Point>([
  ["KeyA", { x: -TURN_STEP, y: 0 }],
  ["KeyD", { x: TURN_STEP, y: 0 }],
  ["KeyW", { x: 0, y: -TURN_STEP }],
  ["KeyS", { x: 0, y: TURN_STEP }],
]);

export const TURN_HELP = ["W A S D", "turn"] as const;
export const KEY_HELP = [
  ["Arrows", "move between notes"],
  ["N", "next link"],
  ["Enter", "open"],
  ["Shift + arrows", "pan"],
  ["+ −", "zoom"],
  ["0", "fit"],
  ["/", "filter"],
] as const;

/** The keys of `KEY_HELP`, while the sky has the focus. */
export function followKeyboard(surface: HTMLElement, sky: Sky, signal: AbortSignal): void {
  const point = (id: string | undefined) => {
    const body = id === undefined ? undefined : sky.content.scene.byId.get(id);
    if (!body) return;
    sky.point(body.id);
    sky.guide.reveal(body, "nudge", GLIDE_MS);
  };

  const step = (direction: Point) => {
    const { lit, shown, selected } = sky.content;
    const from = sky.pointedBody ?? selected;
    const middle = centreOf(sky.rig.clear);
    const bodies = lit ?? shown;
    point(
      (from
        ? stepToward(bodies, from, direction)
        : pick(bodies, sky.rig.camera, middle, Number.POSITIVE_INFINITY)
      )?.id,
    );
  };

  let tour: { ids: string[]; index: number } | null = null;
  const nextLink = (by: number) => {
    const from = sky.pointedBody ?? sky.content.selected ?? sky.content.scene.core;
    if (!tour || tour.ids.at(tour.index) !== sky.pointedBody?.id) {
      const ids = from?.neighbours.filter((body) => sky.content.shown.has(body)).map(({ id }) => id) ?? [];
      tour = { ids, index: by > 0 ? -1 : 0 };
    }
    tour.index = (tour.index + by) % Math.max(1, tour.ids.length);
    point(tour.ids.at(tour.index));
  };

  const turnBy = (pixels: Point) => {
    if (!sky.guide.moving) sky.guide.grasp();
    sky.guide.turn(pixels, GLIDE_MS);
  };

  const act = ({ key, code, shiftKey }: KeyboardEvent): boolean => {
    const turn = sky.content.space && TURNS.get(code);
    const direction = DIRECTIONS.get(key);
    if (direction && shiftKey) sky.rig.pan(-direction.x * PAN_STEP, -direction.y * PAN_STEP, GLIDE_MS);
    else if (direction) step(direction);
    else if (key === "n" || key === "N") nextLink(shiftKey ? -1 : 1);
    else if (key === "+" || key === "=") sky.rig.zoom(ZOOM_STEP, undefined, GLIDE_MS);
    else if (key === "-" || key === "_") sky.rig.zoom(1 / ZOOM_STEP, undefined, GLIDE_MS);
    else if (key === "0" || key === "Home") sky.guide.home();
    else if (turn) turnBy(turn);
    else if ((key === "Enter" || key === " ") && sky.pointedBody) sky.choose(sky.pointedBody);
    else if (key === "Escape" && sky.pointedBody && !sky.content.selected) sky.point(null);
    else return false;
    return true;
  };

  surface.addEventListener(
    "keydown",
    (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && act(event)) event.preventDefault();
    },
    { signal },
  );
  surface.addEventListener("blur", () => sky.point(null), { signal });
}
