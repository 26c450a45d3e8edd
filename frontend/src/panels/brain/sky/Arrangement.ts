import { ForceRunner } from "../layout/forceRunner";
import { layOutRings, type Rings } from "../layout/rings";
import type { Body, Scene } from "../model/scene";
import type { Spot } from "../view/attitude";
import { type Box, boundsOf, boxAround, grow, mix, type Point } from "../view/geometry";
import type { Content, LayoutName, Space } from "./content";
import { startEasing } from "./motion";

interface Listener {
  /** A worker has given bodies new places. `wholesale` when the layout as a whole has changed, not by an edit. */
  onChange(wholesale: boolean): void;
  onFailure(): void;
}

interface Journey {
  progress(now: number): number;
  moves: { body: Body; from: Spot; to: Spot }[];
  dialFrom: number;
  ringsFrom: Rings;
  travellers: ReadonlySet<Body> | "all";
}

export const MOVE_MS = 750;
const FEW = 2000;
/** The armillary's pole and graduated hoop stand out from its sphere. */
const HOOPS = 1.06;

const spotOf = ({ x, y, depth }: Spot): Spot => ({ x, y, depth });

/** Where the bodies are: keeps a layout equal to the scene, and eases them to their places in it. */
export class Arrangement {
  /** The dial as it is now, on its way to the planned one. */
  rings: Rings;
  dial: number;
  layout: LayoutName;
  private scene: Scene;
  private spacing: number;
  private space: Space | null = null;
  /** At a spacing of 1, as the other layouts are kept too. */
  private plan: Rings;
  private journey: Journey | null = null;
  private readonly force: ForceRunner;

  constructor(
    { scene, layout, spacing = 1, space = null }: Content,
    private readonly listener: Listener,
  ) {
    [this.scene, this.layout, this.spacing] = [scene, layout, spacing];
    this.plan = layOutRings(scene);
    this.rings = this.plannedDial();
    this.dial = layout === "rings" ? 1 : 0;
    this.force = new ForceRunner({
      onPlaces: (wholesale) => this.onPlaces(wholesale),
      onFailure: () => listener.onFailure(),
    });
    this.enter(space);
    this.reproject();
    if (layout === "force") this.force.update(scene, this.plan.places);
  }

  get moving(): ReadonlySet<Body> | "all" | null {
    return this.journey?.travellers ?? null;
  }

  get reach(): number {
    if (this.dial === 1) return this.rings.rim;
    if (this.space) return mix(this.space.globe.rim * this.spacing, this.rings.rim, this.dial);
    const { bodies } = this.scene;
    const spread = Math.sqrt(bodies.reduce((sum, { x, y }) => sum + x * x + y * y, 0) / bodies.length);
    return mix(Math.max(200, spread * 1.5), this.rings.rim, this.dial);
  }

  get computing(): boolean {
    return this.force.busy || Boolean(this.space?.globe.busy);
  }

  /** Returns how much has changed, if anything has. */
  update({ scene, layout, spacing = 1, space = null }: Content): "wholesale" | "partial" | null {
    const { scene: former, plan } = this;
    const [switched, respaced] = [layout !== this.layout, spacing !== this.spacing];
    if (scene === former && space === this.space && !switched && !respaced) return null;
    [this.scene, this.layout, this.spacing] = [scene, layout, spacing];
    if (scene !== former) this.plan = layOutRings(scene, plan);
    const reseated = space !== this.space && this.enter(space);
    const replanned = space ? reseated : this.plan.plannedFor !== plan.plannedFor;
    if (scene !== former) {
      const locate = this.locator();
      for (const body of scene.bodies) Object.assign(body, spotOf(former.byId.get(body.id) ?? locate(body)));
    }
    if (layout !== "force") this.force.stop();
    else if (scene !== former || switched) this.force.update(scene, this.plan.places);
    this.depart(switched || replanned || respaced);
    return switched || replanned ? "wholesale" : "partial";
  }

  /** Finds where bodies are going. One that the force layout has yet to place waits by a neighbour, or on its ring. */
  locator(): (body: Body) => Spot {
    const { spacing, layout, plan } = this;
    const { places } = this.force;
    const flat = ({ id, neighbours }: Body): Spot => {
      const loose = layout === "force" ? (places.get(id) ?? places.get(neighbours[0]?.id ?? "")) : undefined;
      const { x, y } = loose ?? plan.places.get(id) ?? { x: 0, y: 0 };
      return { x, y, depth: 0 };
    };
    const locate = this.space?.globe.locator() ?? flat;
    return (body) => {
      const { x, y, depth } = locate(body);
      return { x: x * spacing, y: y * spacing, depth };
    };
  }

  placeOf(body: Body): Spot {
    return this.locator()(body);
  }

  /** What has to be in view to see all of `bodies`, once they have arrived. */
  extent(bodies: Iterable<Body>): Box {
    const rim = this.space ? this.space.globe.rim * HOOPS : this.plan.rim;
    const dial = boxAround({ x: 0, y: 0 }, rim * this.spacing);
    if (this.layout !== "force") return dial;
    return grow(boundsOf(Array.from(bodies, this.locator())) ?? dial, 30);
  }

  drag(body: Body, to: Point): void {
    this.force.pin(body.id, { x: to.x / this.spacing, y: to.y / this.spacing });
    Object.assign(body, to);
  }

  /** Follows a turn of the globe at once. Bodies that are on their way keep going, to where their places now are. */
  reproject(): void {
    const locate = this.locator();
    for (const body of this.scene.bodies) Object.assign(body, locate(body));
    for (const move of this.journey?.moves ?? []) move.to = spotOf(move.body);
  }

  advance(now: number): void {
    if (!this.journey) return;
    const { progress, moves, dialFrom, ringsFrom } = this.journey;
    const t = progress(now);
    for (const { body, from, to } of moves) {
      body.x = mix(from.x, to.x, t);
      body.y = mix(from.y, to.y, t);
      body.depth = mix(from.depth, to.depth, t);
    }
    const dial = this.layout === "rings" ? 1 : 0;
    this.dial = t < 1 ? mix(dialFrom, dial, t) : dial;
    this.rings = t < 1 ? mixRings(ringsFrom, this.plannedDial(), t) : this.plannedDial();
    if (t >= 1) this.journey = null;
  }

  stop(): void {
    this.force.stop();
    this.enter(null);
  }

  /** Returns whether the globe was planned afresh. */
  private enter(space: Space | null): boolean {
    if (this.space) this.space.globe.listener = null;
    this.space = space;
    if (!space) return false;
    space.globe.listener = { ...this.listener, onChange: (wholesale) => this.onPlaces(wholesale) };
    return space.globe.arrange(space.regions);
  }

  private plannedDial(): Rings {
    const { plan, spacing } = this;
    const orbits = plan.orbits.map((each) => ({
      ...each,
      inner: each.inner * spacing,
      outer: each.outer * spacing,
    }));
    return { ...plan, orbits, rim: plan.rim * spacing };
  }

  private onPlaces(wholesale: boolean): void {
    this.depart(wholesale);
    this.listener.onChange(wholesale);
  }

  private depart(wholesale: boolean): void {
    const locate = this.locator();
    const moves = this.scene.bodies
      .map((body) => ({ body, from: spotOf(body), to: locate(body) }))
      .filter(({ from, to }) => Math.hypot(from.x - to.x, from.y - to.y, from.depth - to.depth) > 0.01);
    const still = moves.length === 0 && !wholesale && !this.journey;
    const few =
      !wholesale &&
      this.moving !== "all" &&
      moves.length < FEW &&
      (this.dial === 0 || this.rings.rim === this.plan.rim * this.spacing);
    this.journey = {
      progress: startEasing(still ? 0 : MOVE_MS),
      moves,
      dialFrom: this.dial,
      ringsFrom: this.rings,
      travellers: few ? new Set(moves.map(({ body }) => body)) : "all",
    };
  }
}

function mixRings(from: Rings, to: Rings, t: number): Rings {
  const orbits = to.orbits.map((orbit) => {
    const old = from.orbits.find(({ group }) => group === orbit.group) ?? orbit;
    return { ...orbit, inner: mix(old.inner, orbit.inner, t), outer: mix(old.outer, orbit.outer, t) };
  });
  return { ...to, orbits, rim: mix(from.rim, to.rim, t) };
}
