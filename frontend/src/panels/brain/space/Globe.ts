import { createStore } from "../../../store";
import type { Band } from "../model/bands";
import type { Body } from "../model/scene";
import { drawBodies } from "../paint/bodies";
import { drawDial } from "../paint/dial";
import type { Frame, Pen } from "../paint/frame";
import type { Glyph } from "../paint/orbitNames";
import { isLight, type Plate } from "../paint/Plate";
import type { Typesetter } from "../paint/Typesetter";
import { EYE, nearness, projector, type Spot, upright, type Vector } from "../view/attitude";
import type { Occupancy } from "../view/occupancy";
import { drawArmillary } from "./armillary";
import { type Cloud, ORIGIN, placesOf, planCloud, swarmOf } from "./cloud";
import { Gimbal } from "./Gimbal";
import { type Bubble, drawBubbles, placeRegionNames } from "./regions";
import { isOrnate, Stars } from "./Stars";

interface Listener {
  /** The worker has finished, or the picture must be drawn another way. */
  onChange(wholesale: boolean): void;
  onFailure(): void;
}

/**
 * The 3D layout: the bodies in a sphere, and how it is drawn. Each body is projected onto the sky's plane, so
 * the camera, titles, picking and live marks work here as they do in the flat layouts.
 */
export class Globe {
  readonly gimbal = new Gimbal();
  /** While it is not `ready`, the globe is drawn without WebGL. */
  readonly graphics = createStore<"ready" | "missing" | "lost">("ready");
  listener: Listener | null = null;
  private readonly stars: Stars | null;
  private regions: readonly Band[] = [];
  private cloud: Cloud | null = null;
  private places: ReadonlyMap<string, Vector> = new Map();
  private worker: Worker | null = null;

  constructor() {
    this.stars = Stars.start((lost) => {
      this.graphics.set(lost ? "lost" : "ready");
      this.listener?.onChange(false);
    });
    if (!this.stars) this.graphics.set("missing");
  }

  get busy(): boolean {
    return this.worker !== null;
  }

  /** The radius of the sphere's outline, at a spacing of 1. */
  get rim(): number {
    const { radius, unit } = this.cloud?.seating ?? { radius: 1, unit: 1 };
    return radius / Math.sqrt(1 - Math.min(0.5, radius / unit / EYE) ** 2);
  }

  /** Returns whether the layout as a whole has changed, and not just by an edit. */
  arrange(regions: readonly Band[]): boolean {
    const former = this.cloud;
    const { rough, ...cloud } = planCloud(regions, former);
    this.regions = regions;
    this.adopt(cloud);
    if (rough) this.relax(cloud);
    return rough || cloud.seating.unit !== former?.seating.unit;
  }

  /** Finds bodies in the picture, as the globe is now turned. */
  locator(): (body: Body) => Spot {
    const project = this.projector();
    return (body) => project(this.places.get(body.id) ?? ORIGIN);
  }

  /** Draws what lies under the titles and marks. Returns false if it should be drawn again at rest. */
  draw(pen: Pen, frame: Frame, plate: Plate): boolean {
    const { subject, veil } = frame;
    const stars = this.graphics.get() === "ready" ? this.stars : null;
    // Emulated WebGL takes many times as long as the canvas, so it gets only small graphs that are at rest.
    const spared = stars?.emulated && !(isLight(subject.scene) && frame.resting && !subject.moving);
    let sharp = true;
    if (stars && !spared) this.drawStars(pen, frame, stars);
    else sharp = plate.draw(pen, frame) && (!spared || frame.resting);
    const presence = (1 - subject.dial) * (1 - veil);
    pen.save();
    pen.globalCompositeOperation = "destination-over";
    drawArmillary(pen, frame, this.projector(), this.cloud?.seating.radius ?? 0, this.rim, presence);
    drawBubbles(pen, frame, this.bubbles(frame), presence);
    pen.restore();
    return sharp;
  }

  placeNames(frame: Frame, type: Typesetter, taken: Occupancy): Glyph[][] {
    return placeRegionNames(frame, this.bubbles(frame), type, taken);
  }

  /** Ends the worker, and gives the graphics card its memory back. */
  destroy(): void {
    this.stop();
    this.stars?.destroy();
  }

  private drawStars(pen: Pen, frame: Frame, stars: Stars): void {
    const { subject, veil } = frame;
    const { scene, shown } = subject;
    const picture = stars.expose(frame, ({ id }) => this.cloud?.berths.get(id)?.region);
    drawDial(pen, subject, frame);
    pen.globalAlpha = 1 - veil;
    pen.drawImage(picture, 0, 0, frame.width, frame.height);
    const ornate = [...shown].filter((body) => isOrnate(body, scene));
    drawBodies(pen, ornate.reverse(), subject, frame, false, 1 - veil);
    pen.globalAlpha = 1;
  }

  private projector() {
    return projector(this.gimbal.attitude, this.cloud?.seating.unit ?? 1);
  }

  private bubbles({ subject: { shown, spacing } }: Frame): Bubble[] {
    const project = this.projector();
    return this.regions.flatMap((region) => {
      const seat = this.cloud?.seating.seats.get(region.key);
      if (!seat || !region.members.some((body) => shown.has(body))) return [];
      const { x, y, depth } = project(upright(seat.centre));
      const radius = seat.radius * nearness(depth) * spacing;
      return { region, x: x * spacing, y: y * spacing, depth, radius, tilt: this.gimbal.attitude.pitch };
    });
  }

  private adopt(cloud: Cloud): void {
    this.cloud = cloud;
    this.places = placesOf(cloud);
  }

  private relax(planned: Cloud): void {
    this.stop();
    const jobs = this.regions.map((region) => ({ region: region.key, ...swarmOf(region, planned) }));
    this.worker = new Worker(new URL("./relax.worker.ts", import.meta.url), { type: "module" });
    this.worker.onerror = () => {
      this.stop();
      this.listener?.onFailure();
    };
    this.worker.onmessage = ({ data }: MessageEvent<Vector[][]>) => {
      this.stop();
      // Edits may have come meanwhile.
      const { seating, berths: present } = this.cloud ?? planned;
      const berths = new Map(present);
      jobs.forEach(({ region, ids }, job) => {
        ids.forEach((id, i) => {
          if (present.get(id)?.region === region) berths.set(id, { region, at: data[job]?.[i] ?? ORIGIN });
        });
      });
      this.adopt({ seating, berths });
      this.listener?.onChange(true);
    };
    this.worker.postMessage(jobs.map(({ swarm }) => swarm));
  }

  private stop(): void {
    this.worker?.terminate();
    this.worker = null;
  }
}
