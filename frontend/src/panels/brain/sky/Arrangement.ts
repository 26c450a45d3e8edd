import { ForceRunner } from "../layout/forceRunner";
import { layOutRings, type Rings } from "../layout/rings";
import type { Body, Scene } from "../model/scene";
import { type Box, boundsOf, boxAround, grow, mix, type Point } from "../view/geometry";
import { startEasing } from "./motion";

export type LayoutName = "rings" | "force";

interface Listener {
  /** Bodies have new places to go to. `wholesale` when the layout as a whole has changed, not by an edit. */
  onChange(wholesale: boolean): void;
  onFailure(): void;
}

interface Journey {
  progress(now: number): number;
  moves: { body: Body; from: Point; to: Point }[];
  dialFrom: number;
  ringsFrom: Rings;
  travellers: ReadonlySet<Body> | "all";
}

const MOVE_MS = 750;
const FEW = 2000;

/** Where the bodies are: keeps a layout equal to the scene, and eases them to their places in it. */
export class Arrangement {
  /** The dial as it is now, on its way to the planned one. */
  rings: Rings;
  dial: number;
  private plan: Rings;
  private journey: Journey | null = null;
  private readonly force: ForceRunner;

  constructor(
    public scene: Scene,
    public layout: LayoutName,
    private readonly listener: Listener,
  ) {
    this.rings = this.plan = layOutRings(scene);
    this.dial = layout === "rings" ? 1 : 0;
    this.force = new ForceRunner({
      onPlaces: (wholesale) => this.depart(wholesale),
      onFailure: () => listener.onFailure(),
    });
    for (const body of scene.bodies) Object.assign(body, this.placeOf(body));
    if (layout === "force") this.force.update(scene, this.plan.places);
  }

  get moving(): ReadonlySet<Body> | "all" | null {
    return this.journey?.travellers ?? null;
  }

  get reach(): number {
    if (this.dial === 1) return this.rings.rim;
    const { bodies } = this.scene;
    const spread = Math.sqrt(bodies.reduce((sum, { x, y }) => sum + x * x + y * y, 0) / bodies.length);
    return mix(Math.max(200, spread * 1.5), this.rings.rim, this.dial);
  }

  get computing(): boolean {
    return this.force.busy;
  }

  setScene(scene: Scene): void {
    const former = this.scene;
    const { plannedFor } = this.plan;
    this.scene = scene;
    this.plan = layOutRings(scene, this.plan);
    for (const body of scene.bodies) {
      const { x, y } = former.byId.get(body.id) ?? this.placeOf(body);
      body.x = x;
      body.y = y;
    }
    if (this.layout === "force") this.force.update(scene, this.plan.places);
    this.depart(this.plan.plannedFor !== plannedFor);
  }

  setLayout(layout: LayoutName): void {
    if (layout === this.layout) return;
    this.layout = layout;
    if (layout === "force") this.force.update(this.scene, this.plan.places);
    else this.force.stop();
    this.depart(true);
  }

  /** Where a body is going. One that the force layout has yet to place waits by a neighbour, or on its ring. */
  placeOf(body: Body): Point {
    const onRing = this.plan.places.get(body.id) ?? body;
    if (this.layout === "rings") return onRing;
    const { places } = this.force;
    return places.get(body.id) ?? places.get(body.neighbours[0]?.id ?? "") ?? onRing;
  }

  /** What has to be in view to see all of `bodies`, once they have arrived. */
  extent(bodies: Iterable<Body>): Box {
    const dial = boxAround({ x: 0, y: 0 }, this.plan.rim);
    if (this.layout === "rings") return dial;
    return grow(boundsOf(Array.from(bodies, (body) => this.placeOf(body))) ?? dial, 30);
  }

  drag(body: Body, to: Point): void {
    this.force.pin(body.id, to);
    Object.assign(body, to);
  }

  advance(now: number): void {
    if (!this.journey) return;
    const { progress, moves, dialFrom, ringsFrom } = this.journey;
    const t = progress(now);
    for (const { body, from, to } of moves) {
      body.x = mix(from.x, to.x, t);
      body.y = mix(from.y, to.y, t);
    }
    const dial = this.layout === "rings" ? 1 : 0;
    this.dial = t < 1 ? mix(dialFrom, dial, t) : dial;
    this.rings = t < 1 ? mixRings(ringsFrom, this.plan, t) : this.plan;
    if (t >= 1) this.journey = null;
  }

  stop(): void {
    this.force.stop();
  }

  private depart(wholesale: boolean): void {
    const moves = this.scene.bodies
      .map((body) => ({ body, from: { x: body.x, y: body.y }, to: this.placeOf(body) }))
      .filter(({ from, to }) => Math.abs(from.x - to.x) + Math.abs(from.y - to.y) > 0.01);
    const still = moves.length === 0 && !wholesale && !this.journey;
    const few =
      !wholesale &&
      this.moving !== "all" &&
      moves.length < FEW &&
      (this.dial === 0 || this.rings.rim === this.plan.rim);
    this.journey = {
      progress: startEasing(still ? 0 : MOVE_MS),
      moves,
      dialFrom: this.dial,
      ringsFrom: this.rings,
      travellers: few ? new Set(moves.map(({ body }) => body)) : "all",
    };
    this.listener.onChange(wholesale);
  }
}

function mixRings(from: Rings, to: Rings, t: number): Rings {
  const orbits = to.orbits.map((orbit) => {
    const old = from.orbits.find(({ group }) => group === orbit.group) ?? orbit;
    return { ...orbit, inner: mix(old.inner, orbit.inner, t), outer: mix(old.outer, orbit.outer, t) };
  });
  return { ...to, orbits, rim: mix(from.rim, to.rim, t) };
}
