import { createStore } from "../../../store";
import type { Body } from "../model/scene";
import type { Gimbal } from "../space/Gimbal";
import { HOME } from "../view/attitude";
import { fitCamera, lookAt, toScreen, toWorld } from "../view/camera";
import { boundsOf, centreOf, contains, grow, type Point } from "../view/geometry";
import { pick } from "../view/picking";
import { formatCamera, formatTurn, type Pose, parseCamera, parseTurn } from "../view/pose";
import { type Arrangement, MOVE_MS } from "./Arrangement";
import type { Content } from "./content";
import { Rig } from "./Rig";
import { isCramped, roomOf, type Stage } from "./stage";

/** Decides where the camera goes: after the selection or a walk, and back to where it once was. */
export class Guide {
  readonly rig: Rig;
  /** Counts the camera's moves. */
  readonly moves = createStore(0);
  /** The body last chosen on the sky itself. */
  pickedId: string | null = null;
  /** The camera last moved to show the selection or the walk, and follows it through a change of layout. */
  private following = true;
  /** The body that holds its place on screen while the globe turns. */
  private pivotId: string | null = null;

  constructor(
    private readonly sky: { readonly content: Content; readonly stage: Stage },
    private readonly arrangement: Arrangement,
  ) {
    this.rig = new Rig({
      extent: () => arrangement.extent(sky.content.shown),
      onMove: () => {
        this.following = false;
        this.moved();
      },
    });
  }

  get moving(): boolean {
    return this.rig.moving || Boolean(this.gimbal?.moving);
  }

  /** Where the camera will be when it stops. */
  get pose(): Pose {
    const { rig, gimbal } = this;
    return {
      cam: rig.fitted ? null : formatCamera(rig.destination, rig.clear),
      turn: gimbal ? formatTurn(gimbal.destination) : null,
    };
  }

  private get gimbal(): Gimbal | undefined {
    return this.sky.content.space?.globe.gimbal;
  }

  restore({ cam, turn }: Pose, milliseconds: number): void {
    const camera = parseCamera(cam, this.rig.clear);
    this.pivotId = null;
    this.gimbal?.aim(parseTurn(turn), milliseconds);
    if (camera) this.rig.glide(camera, milliseconds);
    else this.rig.fit(milliseconds);
  }

  /** Follows a change of content or stage. `wholesale` when the layout as a whole has changed. */
  update(before: Content, former: Stage, wholesale: boolean): void {
    const { rig, following } = this;
    const { stage } = this.sky;
    const { layout, spacing = 1, selected, walk } = this.sky.content;
    const reshaped = rig.restage(former, stage);
    if (layout !== before.layout) {
      // The old view means nothing in the new layout.
      if (!selected) rig.fitted = true;
      this.following = true;
    } else if (spacing !== (before.spacing ?? 1)) this.keepMiddle(spacing / (before.spacing ?? 1));
    if (wholesale) this.refit();

    if (walk && (walk.key !== before.walk?.key || (following && reshaped))) this.show(600);
    else if (selected && selected.id !== before.selected?.id) {
      // A body chosen on the sky is already under the eye. One reached by a link has to be found.
      const inSight = (selected.id === this.pickedId || walk?.hops.has(selected)) && !isCramped(stage);
      this.reveal(selected, inSight ? "nudge" : "centre");
    } else if (selected && reshaped) this.reveal(selected, "nudge");
    if (selected?.id !== before.selected?.id) this.pickedId = null;
  }

  /** Finds again what the camera was showing, after the layout as a whole has changed. */
  refit(milliseconds = MOVE_MS): void {
    const { following } = this;
    if (this.rig.fitted) this.rig.fit(milliseconds);
    if (following) this.show(milliseconds);
  }

  reveal(body: Body, how: "nudge" | "centre", milliseconds = 600): void {
    this.rig.reveal(this.arrangement.placeOf(body), how, milliseconds);
    this.following = body === this.sky.content.selected;
  }

  /** Glides to show these bodies together. */
  frame(bodies: Iterable<Body>, milliseconds = 600): void {
    const bounds = boundsOf(Array.from(bodies, this.arrangement.locator()));
    if (bounds) this.rig.glide(fitCamera(grow(bounds, 60), grow(roomOf(this.sky.stage), -30)), milliseconds);
    this.rig.byHand = false;
  }

  /** Shows everything, with the globe turned so that no region hides another. */
  home(): void {
    this.pivotId = null;
    this.gimbal?.aim(HOME, 600);
    this.rig.fit();
  }

  /** Stops whatever is under way, and chooses what a turn will be about: what one is looking at. */
  grasp(): void {
    const { rig } = this;
    const { selected, lit, shown } = this.sky.content;
    if (!rig.fitted) rig.halt();
    this.gimbal?.halt();
    this.pivotId = null;
    if (!this.gimbal || rig.camera.zoom <= rig.fitting().zoom * 1.2) return;
    const at = selected && toScreen(rig.camera, selected);
    const seen = at && contains(rig.clear, at.x, at.y);
    this.pivotId = (seen ? selected : pick(lit ?? shown, rig.camera, centreOf(rig.clear), 200))?.id ?? null;
  }

  /** Turns the globe as a drag of so many pixels would. */
  turn(by: Point, milliseconds = 0): void {
    this.gimbal?.turn(by, milliseconds);
    this.following = false;
    this.moved();
  }

  /** Carries on turning after a flick. */
  spin(velocity: Point): void {
    this.gimbal?.coast(velocity);
    this.moved();
  }

  /** Returns whether the globe has turned. */
  advance(now: number): boolean {
    const { rig, arrangement } = this;
    rig.advance(now);
    if (!this.gimbal?.moving) return false;
    const pivot = this.sky.content.scene.byId.get(this.pivotId ?? "");
    const was = pivot && arrangement.placeOf(pivot);
    this.gimbal.advance(now);
    arrangement.reproject();
    if (pivot && was && !rig.moving) {
      const { x, y } = arrangement.placeOf(pivot);
      rig.pan((was.x - x) * rig.camera.zoom, (was.y - y) * rig.camera.zoom);
    }
    return true;
  }

  private show(milliseconds: number): void {
    const { walk, selected } = this.sky.content;
    if (walk) this.frame(walk.hops.keys(), milliseconds);
    else if (selected) this.reveal(selected, "centre", milliseconds);
    this.following = true;
  }

  /** As the bodies spread out or draw together, what is in the middle stays there. */
  private keepMiddle(ratio: number): void {
    const { rig } = this;
    const middle = centreOf(rig.clear);
    const { x, y } = toWorld(rig.destination, middle);
    rig.glide(lookAt({ x: x * ratio, y: y * ratio }, middle, rig.destination.zoom), MOVE_MS);
    rig.byHand = true;
  }

  private moved(): void {
    this.moves.set(this.moves.get() + 1);
  }
}
