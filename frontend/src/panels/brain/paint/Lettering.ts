import type { Body } from "../model/scene";
import { toScreen } from "../view/camera";
import { boxAround, clamp, contains, grow } from "../view/geometry";
import { type LabelRequest, type LabelRoom, outwardSides, placeLabels, type Side } from "../view/labels";
import { Occupancy } from "../view/occupancy";
import { CORE_REACH } from "./bodies";
import { numeralBoxes } from "./dial";
import { type Frame, liveRadius, type Pen, radiusOf } from "./frame";
import { drawGlyphs, type Glyph, placeOrbitNames } from "./orbitNames";
import { Typesetter } from "./Typesetter";
import { drawTitles, type Label, styleOf } from "./titles";

/** Labels may cover bodies smaller than this radius, if they must. */
const SPECK = 3.2;
const PIXELS_PER_LABEL = 9000;
const MAX_LIVE_LABELS = 60;

/** All the text of one frame, placed. */
interface Setting {
  frame: Frame;
  names: Glyph[][];
  /** The titles that show when nothing is in focus. */
  usual: Label[];
  /** Those of `usual` that the neighbourhood leaves room for. */
  faded: Label[];
  near: Label[];
}

/** How far a pan may carry the text along before newly uncovered bodies are given titles. */
const SLIDE = 260;

/** All the text on the sky: orbit names, then as many titles as fit, the most important first. */
export class Lettering {
  private type: Typesetter | null = null;
  private setting: Setting | null = null;

  /**
   * `near` is the focus and its neighbours, whose titles take precedence. Returns false if the text was only
   * carried along with a pan, and should be placed again once the camera rests.
   */
  draw(pen: Pen, frame: Frame, near: readonly Body[]): boolean {
    const { subject, pixelRatio, veil, camera } = frame;
    if (this.type?.look !== subject.look || this.type.pixelRatio !== pixelRatio) {
      this.type = new Typesetter(subject.look, pixelRatio);
    }
    if (!this.setting || !slides(this.setting.frame, frame)) {
      this.setting = setText(frame, near, this.type, this.setting);
    }
    const { setting, type } = this;
    const shift = { x: camera.x - setting.frame.camera.x, y: camera.y - setting.frame.camera.y };
    const arrived = subject.globe ? 1 - subject.dial : subject.dial;
    pen.globalAlpha = (1 - veil * 0.7) * clamp((arrived - 0.6) / 0.4, 0, 1);
    drawGlyphs(pen, setting.names.flat(), shift, pixelRatio);
    // In Rings and 3D the ground under the core's title is only its own glow, which is better left whole.
    const glowing = subject.dial === 1 || subject.globe ? subject.scene.core : null;
    drawTitles(pen, setting.faded, type, { shift, glowing, alpha: 1 - veil, least: 0.66 });
    drawTitles(pen, setting.near, type, { shift, glowing, alpha: 1, least: 1 });
    pen.globalAlpha = 1;
    return setting.frame === frame;
  }
}

function slides(from: Frame, to: Frame): boolean {
  const same = from.subject === to.subject && from.focus === to.focus && from.camera.zoom === to.camera.zoom;
  return (
    same &&
    from.beacons === to.beacons &&
    from.selected === to.selected &&
    !to.resting &&
    Math.hypot(to.camera.x - from.camera.x, to.camera.y - from.camera.y) < SLIDE
  );
}

/** Whether the titles already showing should keep their places ahead of newcomers, so that none flickers. */
function isSteady({ subject: before, camera }: Frame, frame: Frame): boolean {
  const { subject } = frame;
  if (before === subject) return camera.zoom === frame.camera.zoom;
  // A turn comes in many short moves, and titles should not jump between them.
  const turned = subject.globe !== null && before.moving !== null && before.dial === 0;
  return (subject.moving !== null || turned) && before.shown === subject.shown && before.lit === subject.lit;
}

function setText(frame: Frame, near: readonly Body[], type: Typesetter, former: Setting | null): Setting {
  const { subject } = frame;
  const visible = onScreen(subject.lit ?? subject.shown, frame);
  const room = makeRoom(frame, visible);
  const orbitNames =
    subject.globe?.placeNames(frame, type, room.taken) ??
    (subject.dial > 0.6 ? placeOrbitNames(frame, type, room.taken) : []);
  const kept = sidesOf(former && isSteady(former.frame, frame) ? former.usual : []);
  const queue = new Set([...onScreen(kept.keys(), frame), ...visible.slice(0, room.limit * 4)]);
  const { live, claimed } = placeLive(frame, type, kept, room);
  for (const body of frame.beacons.keys()) queue.delete(body);
  const names = orbitNames.filter((name) => name.every(({ box }) => claimed.isFree(box)));
  const usual = [...live, ...placeLabels(requests(queue, frame, type, kept, false), room)];
  if (near.length === 0) return { frame, names, usual, faded: usual, near: [] };

  const close = onScreen(near, frame);
  const clearing = { ...makeRoom(frame, close), limit: 60, bold: 60, margin: 2 };
  if (frame.card) clearing.taken.take(frame.card);
  const untold = close.filter((body) => !frame.card || body !== frame.focus).slice(0, 200);
  const chosen = placeLabels(requests(untold, frame, type, sidesOf(usual), true), clearing);
  const named = new Set(near);
  return {
    frame,
    names: names.filter((name) => name.every(({ box }) => clearing.taken.isFree(box))),
    usual,
    faded: usual.filter((label) => !named.has(label.subject.body) && clearing.taken.isFree(label.box)),
    near: chosen,
  };
}

/**
 * The titles of live bodies: on clear ground if there is any, else over what is not live, else over anything
 * but each other and the controls, which are what `claimed` holds.
 */
function placeLive(frame: Frame, type: Typesetter, kept: ReadonlyMap<Body, Side>, room: LabelRoom) {
  const { width, height, camera } = frame;
  const claimed = new Occupancy(width, height);
  const bodies = onScreen(frame.beacons.keys(), frame).slice(0, MAX_LIVE_LABELS);
  if (bodies.length === 0) return { live: [], claimed };
  const reserved = new Occupancy(width, height);
  for (const cover of frame.covers) for (const each of [reserved, claimed]) each.take(cover);
  for (const body of bodies) {
    const mark = boxAround(toScreen(camera, body), clearance(body, frame) - 2);
    for (const each of [room.taken, reserved]) each.take(mark);
  }
  const placeIn = (taken: Occupancy, request: LabelRequest<Label["subject"]>) =>
    placeLabels([request], { ...room, taken, limit: 1, bold: 1, margin: 2 })[0];
  const live: Label[] = [];
  for (const request of requests(bodies, frame, type, kept, false)) {
    const label = placeIn(room.taken, request) ?? placeIn(reserved, request) ?? placeIn(claimed, request);
    if (!label) continue;
    for (const each of [room.taken, reserved, claimed]) each.take(grow(label.box, 2));
    live.push(label);
  }
  return { live, claimed };
}

function sidesOf(labels: readonly Label[]): Map<Body, Side> {
  return new Map(labels.map((label) => [label.subject.body, label.side]));
}

function onScreen(bodies: Iterable<Body>, { camera: { x, y, zoom }, width, height }: Frame): Body[] {
  const world = { left: -x / zoom, top: -y / zoom, right: (width - x) / zoom, bottom: (height - y) / zoom };
  const found: Body[] = [];
  for (const body of bodies) if (contains(world, body.x, body.y)) found.push(body);
  return found;
}

/** The radius that a label keeps clear of. */
function clearance(body: Body, frame: Frame): number {
  const beacon = frame.beacons.get(body);
  if (beacon) return liveRadius(body, frame) + beacon.reach;
  return bareRadius(body, frame);
}

function bareRadius(body: Body, frame: Frame): number {
  const radius = radiusOf(body, frame.subject, frame.camera.zoom);
  if (body === frame.subject.scene.core) return radius * CORE_REACH;
  return body.node.type === "project" ? radius * 1.3 : radius;
}

function makeRoom(frame: Frame, bodies: readonly Body[]): LabelRoom {
  const taken = new Occupancy(frame.width, frame.height);
  const specks = new Occupancy(frame.width, frame.height);
  for (const cover of frame.covers) taken.take(grow(cover, 4));
  for (const numeral of numeralBoxes(frame.subject, frame)) taken.take(numeral);
  // Among thousands there is no clear ground anyway, and only the most important need be kept in sight.
  const crowded = bodies.length > 1500;
  for (const body of crowded ? bodies.slice(0, 60) : bodies) {
    const radius = bareRadius(body, frame);
    const large = radius >= SPECK && (bodies.length < 300 || body.size > 6.5);
    (large ? taken : specks).take(boxAround(toScreen(frame.camera, body), radius));
  }
  // Counted over the part of the screen that the graph fills, so that labels thin out with the zoom.
  const side = frame.subject.reach * 2 * frame.camera.zoom;
  const fitting = Math.min(frame.width * frame.height, side * side) / PIXELS_PER_LABEL;
  const bold = Math.ceil(fitting * 0.36);
  const limit = crowded ? bold : Math.ceil(fitting * (bodies.length > 90 ? 0.62 : 1.3));
  return { taken, specks, bold, limit, margin: crowded ? 14 : bodies.length > 90 ? 9 : 3 };
}

function* requests(
  bodies: Iterable<Body>,
  frame: Frame,
  type: Typesetter,
  sides: ReadonlyMap<Body, Side>,
  near: boolean,
): Generator<LabelRequest<Label["subject"]>> {
  for (const body of bodies) {
    const line = type.line(body.node.title, styleOf(body, frame, near));
    const former = sides.get(body);
    const usual: Side[] =
      body === frame.subject.scene.core ? ["below", "above", "right", "left"] : outwardSides(body);
    const marked =
      near && [frame.focus, frame.selected, frame.walk?.origin, frame.walk?.trail.at(-1)].includes(body);
    yield {
      subject: { body, line },
      ...toScreen(frame.camera, body),
      radius: clearance(body, frame) + (marked && !frame.beacons.has(body) ? 7 : 0),
      width: line.width,
      height: line.style.height,
      sides: former ? [former, ...usual] : usual,
    };
  }
}
