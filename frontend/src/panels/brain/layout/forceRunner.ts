import type { Scene } from "../model/scene";
import type { Point } from "../view/geometry";
import type { ForceReport } from "./force.worker";
import { type ForceMemory, planForce } from "./forceJob";

interface Listener {
  /** `wholesale` when every body was placed anew. */
  onPlaces(wholesale: boolean): void;
  onFailure(): void;
}

/** Keeps the force layout equal to the latest scene, with one job in its worker at a time. */
export class ForceRunner {
  private memory: ForceMemory = { places: new Map(), alone: new Set() };
  private draft: Map<string, Point> | null = null;
  private worker: Worker | null = null;
  private waiting: (() => void) | null = null;
  busy = false;

  constructor(private readonly listener: Listener) {}

  /** The best places so far. A body that the worker has yet to see has none. */
  get places(): ReadonlyMap<string, Point> {
    return this.draft ?? this.memory.places;
  }

  update(scene: Scene, seeds: ReadonlyMap<string, Point>): void {
    if (this.busy) {
      this.waiting = () => this.update(scene, seeds);
      return;
    }
    const job = planForce(scene, seeds, this.memory);
    if (!job) return;
    this.busy = true;
    this.worker ??= new Worker(new URL("./force.worker.ts", import.meta.url), { type: "module" });
    this.worker.onerror = () => {
      this.stop();
      this.listener.onFailure();
    };
    this.worker.onmessage = ({ data: { places, done } }: MessageEvent<ForceReport>) => {
      this.draft = new Map(
        job.nodes.map(({ id }, i) => [id, { x: places[2 * i] ?? 0, y: places[2 * i + 1] ?? 0 }]),
      );
      if (done) this.finish(scene, this.draft);
      this.listener.onPlaces(!job.nodes.some((node) => node.settled));
    };
    this.worker.postMessage(job);
  }

  /** Leaves a body where it was dragged to. */
  pin(id: string, place: Point): void {
    this.memory.places.set(id, place);
  }

  /** Abandons the job under way. Finished layouts are remembered. */
  stop(): void {
    this.worker?.terminate();
    this.worker = null;
    this.draft = null;
    this.waiting = null;
    this.busy = false;
  }

  private finish(scene: Scene, places: Map<string, Point>): void {
    const alone = scene.bodies.filter((body) => body.neighbours.length === 0).map((body) => body.id);
    this.memory = { places, alone: new Set(alone) };
    const next = this.waiting;
    this.draft = null;
    this.waiting = null;
    this.busy = false;
    next?.();
  }
}
