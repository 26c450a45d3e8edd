import type { Box } from "./geometry";

const CELL = 3;

/** Which parts of the screen are spoken for. Boxes round outward, so two that pass never touch. */
export class Occupancy {
  private readonly columns: number;
  private readonly rows: number;
  private readonly cells: Uint8Array;

  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {
    this.columns = Math.floor(width / CELL) + 1;
    this.rows = Math.floor(height / CELL) + 1;
    this.cells = new Uint8Array(this.columns * this.rows);
  }

  /** False also for a box that leaves the screen. */
  isFree(box: Box): boolean {
    if (box.left < 0 || box.top < 0 || box.right > this.width || box.bottom > this.height) return false;
    const first = Math.floor(box.left / CELL);
    const last = Math.floor(box.right / CELL);
    for (let row = Math.floor(box.top / CELL); row * CELL <= box.bottom; row++) {
      for (let column = first; column <= last; column++) {
        if (this.cells[row * this.columns + column]) return false;
      }
    }
    return true;
  }

  take(box: Box): void {
    const first = Math.max(0, Math.floor(box.left / CELL));
    const last = Math.min(this.columns - 1, Math.floor(box.right / CELL));
    const bottom = Math.min(this.rows - 1, Math.floor(box.bottom / CELL));
    for (let row = Math.max(0, Math.floor(box.top / CELL)); row <= bottom; row++) {
      for (let column = first; column <= last; column++) this.cells[row * this.columns + column] = 1;
    }
  }
}
