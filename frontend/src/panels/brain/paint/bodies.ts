import { type Shape, typeShape } from "../../../design/shapes";
import { FACE_GRID } from "../../../faces/faces";
import { paintFace } from "../../../faces/paintFace";
import type { Body } from "../model/scene";
import { clarity } from "../view/attitude";
import { type Point, TAU } from "../view/geometry";
import { colorOf, type Pen, penFor, radiusOf, type Subject, type Viewport } from "./frame";
import { type Look, withAlpha } from "./look";

/** Below this radius in device pixels no shape can be told apart, and a square is much cheaper. */
const SPECK = 1.5;
/** From this radius an agent shows its face. */
const FACE_RADIUS = 4.6;
/** How much is left of a body while others are lit. */
export const UNLIT = 0.16;
const MAX_SPRITES = 1500;
const sprites = new Map<string, HTMLCanvasElement>();

/** `emphasis` draws them at full strength and large enough to find, whatever is lit. */
export function drawBodies(
  pen: Pen,
  bodies: Iterable<Body>,
  subject: Subject,
  view: Viewport,
  emphasis = false,
  alpha = 1,
): void {
  const { camera, pixelRatio } = view;
  const { look, lit, scene } = subject;
  const right = view.width * pixelRatio + 60;
  const bottom = view.height * pixelRatio + 60;
  pen.save();
  pen.resetTransform();
  let fill = "";
  for (const body of bodies) {
    const x = (body.x * camera.zoom + camera.x) * pixelRatio;
    const y = (body.y * camera.zoom + camera.y) * pixelRatio;
    if (x < -60 || y < -60 || x > right || y > bottom) continue;
    const radius = Math.max(emphasis ? 2.4 : 0, radiusOf(body, subject, camera.zoom)) * pixelRatio;
    const { disabled } = body.node;
    const presence = alpha * (emphasis ? 1 : clarity(body.depth) * (!lit || lit.has(body) ? 1 : UNLIT));
    const strength = disabled ? presence * 0.35 : presence;
    if (body === scene.core) {
      pen.globalAlpha = strength;
      drawCore(pen, x, y, radius, pixelRatio, look);
      fill = "";
      continue;
    }
    const color = colorOf(body, subject);
    if (radius < SPECK) {
      if (fill !== color) pen.fillStyle = fill = color;
      // Brightness carries what size no longer can, as with faint stars.
      pen.globalAlpha = strength * Math.min(1, 0.3 + body.size / 9 + body.seed * 0.25);
      pen.fillRect(x - radius * 0.89, y - radius * 0.89, radius * 1.78, radius * 1.78);
    } else if (hasFace(body) && radius >= FACE_RADIUS * pixelRatio) {
      pen.globalAlpha = strength;
      stampFace(pen, body, x, y, radius, pixelRatio, look);
    } else {
      const image = sprite(typeShape(body.node.type), color, Math.round(radius * 4) / 4, pixelRatio, look);
      pen.globalAlpha = strength;
      // Whole pixels keep a sprite sharp, and make it a plain copy.
      pen.drawImage(image, Math.round(x - image.width / 2), Math.round(y - image.width / 2));
    }
    if (disabled && radius >= SPECK) {
      pen.globalAlpha = presence;
      strikeOut(pen, x, y, radius + pixelRatio, pixelRatio, look);
    }
  }
  pen.restore();
}

export function hasFace(body: Body): boolean {
  return body.node.type === "agent";
}

/** An agent's face at a point on screen, however small its body is. */
export function drawFace(pen: Pen, body: Body, at: Point, subject: Subject, view: Viewport): void {
  const { camera, pixelRatio } = view;
  const radius = radiusOf(body, subject, camera.zoom) * pixelRatio;
  pen.save();
  pen.resetTransform();
  stampFace(pen, body, at.x * pixelRatio, at.y * pixelRatio, radius, pixelRatio, subject.look);
  pen.restore();
}

/** In device pixels, a whole number of them to each pixel of the face, which keeps it sharp. */
function stampFace(
  pen: Pen,
  body: Body,
  x: number,
  y: number,
  radius: number,
  ratio: number,
  look: Look,
): void {
  const size = FACE_GRID * Math.max(Math.round(ratio), Math.round((2.15 * radius) / FACE_GRID), 1);
  paintFace(pen, look.face(body.id), Math.round(x), Math.round(y), size);
}

function strikeOut(pen: Pen, x: number, y: number, reach: number, pixelRatio: number, look: Look): void {
  pen.strokeStyle = look.inkFaint;
  pen.lineWidth = 1.2 * pixelRatio;
  pen.beginPath();
  pen.moveTo(x - reach, y + reach);
  pen.lineTo(x + reach, y - reach);
  pen.stroke();
}

function sprite(
  shape: Shape,
  color: string,
  radius: number,
  pixelRatio: number,
  look: Look,
): HTMLCanvasElement {
  const key = `${shape.name}${color}${radius}/${pixelRatio}${look.dark}`;
  const known = sprites.get(key);
  if (known) return known;
  if (sprites.size > MAX_SPRITES) sprites.clear();

  const large = radius / pixelRatio > 2.2;
  const glows = look.dark && large && !shape.hollow;
  const half = Math.ceil(radius * (glows ? 3.2 : 1.9));
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = half * 2;
  const pen = penFor(canvas);
  pen.setTransform(radius, 0, 0, radius, half, half);
  const path = new Path2D(shape.path);
  if (glows) glow(pen, 0, 0, 3.2, color, 0.42);
  if (large && !look.dark) {
    // An engraver leaves a margin of bare paper around each star.
    pen.strokeStyle = look.paper;
    pen.lineWidth = Math.min(0.8, (2.4 * pixelRatio) / radius);
    pen.lineJoin = "round";
    pen.stroke(path);
  }
  pen.fillStyle = pen.strokeStyle = color;
  pen.lineWidth = Math.min(0.45, (1.2 * pixelRatio) / radius);
  if (shape.hollow) pen.stroke(path);
  else pen.fill(path);
  if (glows) glow(pen, 0, 0, 0.85, "#ffffff", 0.75);
  sprites.set(key, canvas);
  return canvas;
}

export function glow(pen: Pen, x: number, y: number, radius: number, color: string, alpha: number): void {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
  for (const t of [0, 0.2, 0.4, 0.6, 0.8, 1])
    gradient.addColorStop(t, withAlpha(color, alpha * (1 - t) ** 2));
  pen.fillStyle = gradient;
  pen.fillRect(x - radius, y - radius, radius * 2, radius * 2);
}

/** How far the core's rays reach, in radii. */
export const CORE_REACH = 1.75;

function drawCore(pen: Pen, x: number, y: number, radius: number, pixelRatio: number, look: Look): void {
  glow(pen, x, y, radius * 5, look.dark ? look.accent : "#e0a83c", look.dark ? 0.42 : 0.36);
  pen.fillStyle = pen.strokeStyle = look.accent;
  pen.lineWidth = 0.9 * pixelRatio;
  pen.beginPath();
  pen.arc(x, y, radius * 0.72, 0, TAU);
  pen.fill();
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
  for (let ray = 0; ray < 16; ray++) {
    const dx = Math.sin((ray * TAU) / 16) * radius;
    const dy = Math.cos((ray * TAU) / 16) * radius;
    const reach = ray % 2 ? 1.45 : CORE_REACH;
    pen.moveTo(x + dx * 1.22, y + dy * 1.22);
    pen.lineTo(x + dx * reach, y + dy * reach);
  }
  pen.stroke();
  if (look.dark) glow(pen, x, y, radius * 0.9, "#fff6dd", 1);
}
