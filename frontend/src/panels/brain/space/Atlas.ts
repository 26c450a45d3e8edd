import { CanvasTexture } from "three";
import type { Shape } from "../../../design/shapes";
import { penFor } from "../paint/frame";
import { CELL_REACH, CELLS } from "./shaders";

const SIDE = 128;

/** The shapes of the bodies as one texture, each drawn when it is first asked for. */
export class Atlas {
  private readonly canvas = Object.assign(document.createElement("canvas"), {
    width: SIDE * CELLS,
    height: SIDE,
  });
  private readonly cells = new Map<Shape, number>();
  readonly texture = Object.assign(new CanvasTexture(this.canvas), { flipY: false });

  cellOf(shape: Shape): number {
    return this.cells.get(shape) ?? this.add(shape);
  }

  private add(shape: Shape): number {
    const cell = this.cells.size % CELLS;
    const pen = penFor(this.canvas);
    const path = new Path2D(shape.path);
    const scale = SIDE / 2 / CELL_REACH;
    pen.save();
    pen.fillStyle = shape.hollow ? "#000" : "#00f";
    pen.fillRect(cell * SIDE, 0, SIDE, SIDE);
    pen.setTransform(scale, 0, 0, scale, (cell + 0.5) * SIDE, SIDE / 2);
    pen.globalCompositeOperation = "lighter";
    pen.lineJoin = "round";
    pen.strokeStyle = "#0f0";
    pen.lineWidth = 0.5;
    pen.stroke(path);
    pen.strokeStyle = pen.fillStyle = "#f00";
    pen.lineWidth = 0.3;
    if (shape.hollow) pen.stroke(path);
    else pen.fill(path);
    pen.restore();
    this.cells.set(shape, cell);
    this.texture.needsUpdate = true;
    return cell;
  }
}
