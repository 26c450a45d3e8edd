import type { Rings } from "../layout/rings";
import type { Colouring } from "../model/colouring";
import type { Body, Scene } from "../model/scene";
import type { Walk } from "../model/walk";
import type { Globe } from "../space/Globe";
import { nearness } from "../view/attitude";
import { bodyScale, type Camera } from "../view/camera";
import { type Box, clamp } from "../view/geometry";
import type { Look } from "./look";

export type Pen = CanvasRenderingContext2D;

/** What is in the sky. A new object means that the picture has changed; panning and hovering keep it. */
export interface Subject {
  scene: Scene;
  rings: Rings;
  /** 1 in Rings, 0 in the other layouts, and between them on the way. */
  dial: number;
  /** How far from the centre the picture reaches, in world units. */
  reach: number;
  /** The bodies of the groups that are not hidden, most important first. */
  shown: ReadonlySet<Body>;
  /** Bodies to pick out, such as a filter's matches, while the rest fade. */
  lit: ReadonlySet<Body> | null;
  /** With "all", this picture lasts for one frame. A few on the move are drawn over a picture of the rest. */
  moving: ReadonlySet<Body> | "all" | null;
  look: Look;
  colouring: Colouring | null;
  spacing: number;
  /** Null in the flat layouts. */
  globe: Globe | null;
}

/** A surface and how the world maps onto it. Sizes are in CSS pixels. */
export interface Viewport {
  camera: Camera;
  width: number;
  height: number;
  pixelRatio: number;
}

/** What the text needs to know of a live body. */
export interface Beacon {
  /** How far its marks reach beyond `liveRadius`. */
  reach: number;
  blocked: boolean;
}

export interface Frame extends Viewport {
  subject: Subject;
  /** The live bodies, most urgent first. They keep their titles. */
  beacons: ReadonlyMap<Body, Beacon>;
  /** Controls that lie over the sky. */
  covers: readonly Box[];
  /** Where the tooltip is, which then names the focus in place of a label. */
  card: Box | null;
  selected: Body | null;
  /** The body whose neighbourhood is shown. */
  focus: Body | null;
  walk: Walk | null;
  /** How far everything outside that neighbourhood has faded, from 0 to 1. */
  veil: number;
  /** The camera has stopped, so it is worth drawing sharply. */
  resting: boolean;
}

/** Something animated above the sky, on a canvas of its own so that the sky need not be drawn again. */
export interface Overlay {
  /** What it last drew holds until the sky changes or it is added again, so it needs no more frames. */
  readonly still?: boolean;
  /** Returns whether there is more to show. */
  draw(pen: Pen, frame: Frame, now: number): boolean;
}

export function colorOf(body: Body, { colouring, look }: Pick<Subject, "colouring" | "look">): string {
  return colouring?.of.get(body)?.color ?? look.groupColor(body.node.group);
}

/** A body's radius on screen. */
export function radiusOf(body: Body, { scene, lit, dial, colouring }: Subject, zoom: number): number {
  const least = body === scene.core ? 6.5 : lit?.has(body) && lit.size < 400 ? 2.8 : 0;
  // The force layout leaves more room, so from afar bodies can be larger, until there are thousands.
  const boost =
    1 + (1 - dial) * clamp(0.55 - zoom / 2, 0, 0.45) * clamp(2 - scene.bodies.length / 5000, 0, 1);
  // The fewer the bodies, the larger the smallest of them can afford to be.
  const floor = clamp(480 / scene.bodies.length, 0.16, 9);
  const scale = nearness(body.depth) * (body === scene.core ? 1 : (colouring?.of.get(body)?.size ?? 1));
  return Math.max(least, scale * Math.sqrt(floor + (body.size * bodyScale(zoom) * boost) ** 2));
}

/** The radius on screen of the ring around a live body. */
export function liveRadius(body: Body, { subject, camera }: Frame): number {
  const radius = radiusOf(body, subject, camera.zoom);
  if (body.node.type === "agent") return Math.max(11, radius * 1.75);
  return Math.max(9, radius * (body === subject.scene.core ? 1.75 : 1.6) + 6);
}

/** Empties a canvas, sizes it for the viewport and sets it to draw in CSS pixels. */
export function blankPen(canvas: HTMLCanvasElement, { width, height, pixelRatio }: Viewport): Pen {
  const across = Math.round(width * pixelRatio);
  const down = Math.round(height * pixelRatio);
  if (canvas.width !== across) canvas.width = across;
  if (canvas.height !== down) canvas.height = down;
  const pen = penFor(canvas);
  pen.resetTransform();
  pen.clearRect(0, 0, across, down);
  pen.scale(pixelRatio, pixelRatio);
  pen.globalAlpha = 1;
  return pen;
}

export function penFor(canvas: HTMLCanvasElement): Pen {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  return pen;
}
