import { FACE_GRID, type Face } from "./faces";

const sprites = new Map<Face, HTMLCanvasElement>();

function spriteOf(face: Face): HTMLCanvasElement {
  const known = sprites.get(face);
  if (known) return known;
  const sprite = Object.assign(document.createElement("canvas"), { width: FACE_GRID, height: FACE_GRID });
  const context = sprite.getContext("2d");
  if (!context) return sprite;
  for (const { color, path } of face.layers) {
    context.fillStyle = color;
    context.fill(new Path2D(path));
  }
  sprites.set(face, sprite);
  return sprite;
}

/** Paints a face `size` wide, centred on (x, y), under the context's transform and alpha. */
export function paintFace(context: CanvasRenderingContext2D, face: Face, x: number, y: number, size: number) {
  const smoothing = context.imageSmoothingEnabled;
  const { a, b } = context.getTransform();
  // Shrinking without smoothing would drop whole rows, such as the eyes.
  context.imageSmoothingEnabled = size * Math.hypot(a, b) < FACE_GRID;
  context.drawImage(spriteOf(face), x - size / 2, y - size / 2, size, size);
  context.imageSmoothingEnabled = smoothing;
}
