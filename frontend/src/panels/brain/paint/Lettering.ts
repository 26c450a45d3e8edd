import type { Body } from "../model/scene";
import { toScreen } from "../view/camera";
import { boxAround, clamp, contains, grow } from "../view/geometry";
import {
  type LabelRequest,
  type LabelRoom,
  outwardSides,
  type PlacedLabel,
  placeLabels,
  type Side,
} from "../view/labels";
import { Occupancy } from "../view/occupancy";
import { CORE_REACH } from "./bodies";
import { numeralBoxes } from "./dial";
import { type Frame, type Pen, radiusOf } from "./frame";
import { drawGlyphs, placeOrbitNames } from "./orbitNames";
import { BLEED, type Line, type TextStyle, Typesetter } from "./Typesetter";

type Label = PlacedLabel<{ body: Body; line: Line }>;

/** Labels may cover bodies smaller than this radius, if they must. */
const SPECK = 3.2;
const PIXELS_PER_LABEL = 9000;
/** The margin and strength of each pass that clears the ground under a label. */
const CLEARING = [
  [3, 0.45],
  [0.5, 0.75],
] as const;

/** All the text on the sky: orbit names, then as many titles as fit, the most important first. */
export class Lettering {
  private type: Typesetter | null = null;
  private last: { frame: Frame; labels: Label[] } | null = null;

  /** `near` is the focus and its neighbours, whose titles take precedence. */
  draw(pen: Pen, frame: Frame, near: readonly Body[]): void {
    const { subject, pixelRatio, veil } = frame;
    if (this.type?.look !== subject.look || this.type.pixelRatio !== pixelRatio) {
      this.type = new Typesetter(subject.look, pixelRatio);
    }
    const { type } = this;
    const visible = onScreen(subject.lit ?? subject.shown, frame);
    const room = makeRoom(frame, visible);
    let names = subject.dial > 0.6 ? placeOrbitNames(frame, type, room.taken) : [];

    // During a pan or a move, labels already showing keep their places ahead of newcomers, so nothing flickers.
    const sides = new Map(this.last?.labels.map((label) => [label.subject.body, label.side]));
    const before = this.last?.frame;
    const steady =
      before?.subject === subject
        ? before.camera.zoom === frame.camera.zoom
        : subject.moving &&
          before?.subject.scene === subject.scene &&
          before.subject.shown === subject.shown &&
          before.subject.lit === subject.lit;
    const queue = new Set([...(steady ? sides.keys() : []), ...visible.slice(0, room.limit * 4)]);
    let labels = placeLabels(requests(queue, frame, type, steady ? sides : null, false), room);
    this.last = { frame, labels };

    let chosen: Label[] = [];
    if (near.length > 0) {
      const close = onScreen(near, frame);
      const clearing = { ...makeRoom(frame, close), limit: 60, bold: 60, margin: 2 };
      if (frame.card) clearing.taken.take(frame.card);
      const untold = close.filter((body) => !frame.card || body !== frame.focus);
      chosen = placeLabels(requests(untold.slice(0, 200), frame, type, sides, true), clearing);
      const named = new Set(near);
      labels = labels.filter((label) => !named.has(label.subject.body) && clearing.taken.isFree(label.box));
      names = names.filter((name) => name.every(({ box }) => clearing.taken.isFree(box)));
    }

    pen.globalAlpha = (1 - veil * 0.7) * clamp((subject.dial - 0.6) / 0.4, 0, 1);
    drawGlyphs(pen, names.flat(), frame);
    drawLabels(pen, labels, type, 1 - veil);
    drawLabels(pen, chosen, type, 1);
    pen.globalAlpha = 1;
  }
}

function onScreen(bodies: Iterable<Body>, { camera: { x, y, zoom }, width, height }: Frame): Body[] {
  const world = { left: -x / zoom, top: -y / zoom, right: (width - x) / zoom, bottom: (height - y) / zoom };
  const found: Body[] = [];
  for (const body of bodies) if (contains(world, body.x, body.y)) found.push(body);
  return found;
}

/** The radius that a label keeps clear of. */
function clearance(body: Body, frame: Frame): number {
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
    const radius = clearance(body, frame);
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
  sides: ReadonlyMap<Body, Side> | null,
  near: boolean,
): Generator<LabelRequest<Label["subject"]>> {
  for (const body of bodies) {
    const line = type.line(body.node.title, styleOf(body, frame, near));
    const former = sides?.get(body);
    const usual: Side[] =
      body === frame.subject.scene.core ? ["below", "above", "right", "left"] : outwardSides(body);
    const marked = near && (body === frame.focus || body === frame.selected);
    yield {
      subject: { body, line },
      ...toScreen(frame.camera, body),
      radius: clearance(body, frame) + (marked ? 7 : 0),
      width: line.width,
      height: line.style.height,
      sides: former ? [former, ...usual] : usual,
    };
  }
}

function styleOf(body: Body, { subject, width, focus, camera }: Frame, near: boolean): TextStyle {
  const { look, scene } = subject;
  const small = width < 500;
  const maxWidth =
    (small ? 112 : 168) *
    (camera.zoom > 1.7 || scene.bodies.length < 25 || (near && body === focus) ? 1.6 : 1);
  if (body === scene.core) {
    return {
      font: `italic 500 ${small ? 13 : 16}px ${look.serif}`,
      color: look.accent,
      height: 15,
      maxWidth,
    };
  }
  const size = small ? 10 : 11;
  if (body.node.type === "project" || (near && body === focus)) {
    return { font: `550 ${size + 1}px ${look.sans}`, color: look.ink, height: size + 2, maxWidth };
  }
  const ghost = body.node.type === "unresolved";
  const color = ghost ? look.inkFaint : near || scene.bodies.length > 300 ? look.ink : look.inkSoft;
  return { font: `${ghost ? "italic " : ""}400 ${size}px ${look.sans}`, color, height: size + 1, maxWidth };
}

function drawLabels(pen: Pen, labels: readonly Label[], type: Typesetter, alpha: number): void {
  pen.save();
  // Erasing what lies under a label, where painting over it would show against the page's gradient.
  pen.globalCompositeOperation = "destination-out";
  pen.fillStyle = "#000";
  for (const [margin, strength] of CLEARING) {
    pen.globalAlpha = alpha * strength;
    for (const { box } of labels) {
      pen.beginPath();
      pen.roundRect(
        box.left - margin - 1,
        box.top - margin,
        box.right - box.left + 2 * margin + 2,
        box.bottom - box.top + 2 * margin,
        4 + margin,
      );
      pen.fill();
    }
  }
  pen.globalCompositeOperation = "source-over";
  pen.resetTransform();
  pen.globalAlpha = alpha;
  const device = (position: number) => Math.round((position - BLEED) * type.pixelRatio);
  for (const { subject, box } of labels)
    pen.drawImage(type.image(subject.line), device(box.left), device(box.top));
  pen.restore();
}
