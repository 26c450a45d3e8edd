import type { Body } from "../model/scene";
import { toScreen } from "../view/camera";
import { atBearing, TAU } from "../view/geometry";
import { CORE_REACH, drawBodies } from "./bodies";
import { blankPen, type Frame, type Pen, radiusOf } from "./frame";
import { Lettering } from "./Lettering";
import { drawSpokes, drawTrail } from "./links";
import { Plate } from "./Plate";

/** Composes a frame: the plate, the neighbourhood in focus above it, then the text. */
export class Painter {
  private readonly plate = new Plate();
  private lettering = new Lettering();

  constructor(private readonly canvas: HTMLCanvasElement) {}

  forgetText(): void {
    this.lettering = new Lettering();
  }

  /** Returns false if the frame should be drawn again once the camera rests. */
  draw(frame: Frame): boolean {
    const { subject, focus, selected, walk } = frame;
    const pen = blankPen(this.canvas, frame);
    const sharp = subject.globe?.draw(pen, frame, this.plate) ?? this.plate.draw(pen, frame);

    const neighbours = focus?.neighbours.filter((body) => subject.shown.has(body)) ?? [];
    neighbours.sort((a, b) => b.importance - a.importance);
    if (focus) drawSpokes(pen, focus, neighbours, subject, frame);
    if (walk) drawTrail(pen, walk.trail, subject, frame);
    const walked = walk ? [walk.origin, ...walk.trail] : [];
    const near = [...new Set([focus, selected, ...walked, ...neighbours])].filter((body) => body !== null);
    drawBodies(pen, near.toReversed(), subject, frame, true);
    for (const body of new Set([focus, walk?.origin, walk?.trail.at(-1)])) {
      if (body && body !== selected) drawMark(pen, body, frame, false);
    }
    if (selected) drawMark(pen, selected, frame, true);

    return this.lettering.draw(pen, frame, near) && sharp;
  }
}

/** A ring around a body. The selected one gets the cross-hairs of a sight as well. */
function drawMark(pen: Pen, body: Body, { subject, camera }: Frame, sight: boolean): void {
  const { x, y } = toScreen(camera, body);
  const reach = body === subject.scene.core ? CORE_REACH : 1.3;
  const radius = Math.max(2.4, radiusOf(body, subject, camera.zoom)) * reach + 4;
  pen.strokeStyle = subject.look.accent;
  pen.lineWidth = 1.25;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
  for (const turn of sight ? [0.125, 0.375, 0.625, 0.875] : []) {
    const way = atBearing(turn * TAU, 1);
    pen.moveTo(x + way.x * radius, y + way.y * radius);
    pen.lineTo(x + way.x * (radius + 6), y + way.y * (radius + 6));
  }
  pen.stroke();
}
