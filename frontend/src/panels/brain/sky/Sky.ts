import { createStore } from "../../../store";
import type { Body } from "../model/scene";
import type { Beacon, Frame, Overlay, Subject } from "../paint/frame";
import { Painter } from "../paint/Painter";
import { LINKS_IN_MOTION } from "../paint/Plate";
import { NO_TRAFFIC } from "../traffic/survey";
import { toWorld } from "../view/camera";
import { clamp, type Point } from "../view/geometry";
import { pick } from "../view/picking";
import { Arrangement } from "./Arrangement";
import type { Content } from "./content";
import { Guide } from "./Guide";
import { prefersStillness } from "./motion";
import { MERGE_MS, Overlays } from "./Overlays";
import { describePointed, type Pointed } from "./pointed";
import type { Rig } from "./Rig";
import type { Stage } from "./stage";

const PICTURED = ["scene", "layout", "space", "spacing", "look", "colouring", "shown", "lit"] as const;
const MARKED = ["selected", "walk"] as const;
const REST_MS = 110;
const VEIL_MS = 260;

/** The graph on a canvas. It asks for a frame only when something has changed, so an idle sky costs nothing. */
export class Sky {
  readonly rig: Rig;
  readonly guide: Guide;
  readonly arrangement: Arrangement;
  readonly pointed = createStore<Pointed | null>(null);
  readonly layoutState = createStore<"ready" | "computing" | "failed">("ready");
  readonly traffic = createStore(NO_TRAFFIC);
  private readonly painter: Painter;
  private readonly overlays: Overlays;
  private beacons: ReadonlyMap<Body, Beacon> = new Map();
  private subject: Subject | null = null;
  private frame: Frame | null = null;
  private pointedId: string | null = null;
  private carried: ReadonlySet<Body> | null = null;
  private stale = true;
  private ended = false;
  private veil = 0;
  private lastTick = 0;
  private movedAt = 0;
  private request = 0;
  private restTimer = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    overlayCanvas: HTMLCanvasElement,
    public content: Content,
    public stage: Stage,
  ) {
    this.painter = new Painter(canvas);
    this.overlays = new Overlays(overlayCanvas);
    this.arrangement = new Arrangement(content, {
      onChange: (wholesale) => {
        if (wholesale) this.guide.refit();
        this.onRearranged();
      },
      onFailure: () => {
        this.layoutState.set("failed");
        this.redraw();
      },
    });
    this.guide = new Guide(this, this.arrangement);
    this.guide.moves.subscribe(() => {
      this.movedAt = performance.now();
      this.redraw();
    });
    this.rig = this.guide.rig;
    this.rig.clear = stage.clear;
    this.guide.refit(0);
    this.onRearranged();
  }

  /** The stage comes with the content, since selecting a note also opens the pane that it must stay clear of. */
  update(content: Content, stage: Stage): void {
    const { content: before, stage: former } = this;
    this.content = content;
    const changed = (key: keyof Content) => content[key] !== before[key];
    const repaint = PICTURED.some(changed);
    if (!repaint && !MARKED.some(changed) && JSON.stringify(stage) === JSON.stringify(former)) return;
    this.stage = stage;
    if (repaint) this.subject = null;
    const change = this.arrangement.update(content);
    this.guide.update(before, former, change === "wholesale");
    if (change) this.onRearranged();
    this.redraw();
  }

  bodyAt(screen: Point, reach: number): Body | null {
    const { lit, shown } = this.content;
    const { camera } = this.rig;
    return (lit && pick(lit, camera, screen, reach)) ?? pick(shown, camera, screen, reach);
  }

  /** Shows a body's neighbourhood and tooltip. */
  point(id: string | null): void {
    if (id === this.pointedId) return;
    this.pointedId = id;
    this.redraw();
  }

  /** Asks the panel to select a body that was chosen on the sky itself, or with null to select nothing. */
  choose(body: Body | null): void {
    this.guide.pickedId = body?.id ?? null;
    this.content.onChoose(body);
  }

  get pointedBody(): Body | null {
    const body = this.pointedId === null ? undefined : this.content.scene.byId.get(this.pointedId);
    return body && this.content.shown.has(body) ? body : null;
  }

  /** Carries a body to a screen point, or with null lets it go. */
  drag(body: Body, screen: Point | null): void {
    if (screen)
      this.arrangement.drag(this.content.scene.byId.get(body.id) ?? body, toWorld(this.rig.camera, screen));
    this.carried = screen && (this.carried ?? new Set([body]));
    this.redraw();
  }

  /** Says which bodies are live. Most events change none of that, and then the sky is not drawn again. */
  setBeacons(beacons: ReadonlyMap<Body, Beacon>): void {
    const same = ([body, { reach, blocked }]: [Body, Beacon]) => {
      const former = this.beacons.get(body);
      return former?.reach === reach && former.blocked === blocked;
    };
    if (beacons.size === this.beacons.size && [...beacons].every(same)) return;
    this.beacons = beacons;
    this.redraw();
  }

  /** Draws the overlay on every frame until it says that it has finished. */
  addOverlay(overlay: Overlay): void {
    this.overlays.add(overlay);
    this.wake();
  }

  /** Sets the text again, for when a font has arrived and what is showing used a stand-in. */
  reletter(): void {
    this.painter.forgetText();
    this.redraw();
  }

  destroy(): void {
    this.ended = true;
    cancelAnimationFrame(this.request);
    clearTimeout(this.restTimer);
    this.arrangement.stop();
  }

  private onRearranged(): void {
    this.subject = null;
    this.layoutState.set(this.arrangement.computing ? "computing" : "ready");
    this.redraw();
  }

  private redraw(): void {
    this.stale = true;
    this.canvas.dataset.state = "moving";
    this.wake();
  }

  private wake(): void {
    if (!this.ended) this.request ||= requestAnimationFrame(() => this.tick(performance.now()));
  }

  private tick(now: number): void {
    this.request = 0;
    if (this.stale) this.paint(now);
    this.lastTick = now;
    if (this.frame && this.overlays.draw(this.frame, now)) this.wake();
  }

  private currentSubject(turning: boolean): Subject {
    const { scene, shown, lit, look, colouring = null, spacing = 1, space } = this.content;
    const { rings, dial } = this.arrangement;
    const some = this.arrangement.moving ?? this.carried;
    // In a small graph, links can afford to follow their bodies frame by frame.
    const moving = turning || (some && (space || scene.links.length <= LINKS_IN_MOTION)) ? "all" : some;
    if (!this.subject || moving === "all" || moving !== this.subject.moving) {
      const { reach } = this.arrangement;
      const globe = space?.globe ?? null;
      this.subject = { scene, shown, lit, look, colouring, spacing, globe, rings, dial, moving, reach };
    }
    return this.subject;
  }

  private paint(now: number): void {
    const { arrangement, guide, rig } = this;
    const { selected, shown, walk = null } = this.content;
    this.stale = false;
    if (this.stage.width === 0 || this.stage.height === 0) return;
    if (guide.moving) this.movedAt = now;
    const turning = guide.advance(now);
    arrangement.advance(now);

    const pointed = this.pointedBody;
    // A walk says for itself what stands out.
    const focus = pointed ?? (walk ? null : selected);
    const veil = pointed ? 0.62 : focus ? 0.45 : 0;
    const step = prefersStillness() ? 1 : clamp(now - this.lastTick, 16, 50) / VEIL_MS;
    this.veil = Math.abs(veil - this.veil) <= step ? veil : this.veil + Math.sign(veil - this.veil) * step;
    const { camera } = rig;
    const first = this.frame === null;
    const tip = pointed && !this.carried ? describePointed(pointed, rig, this.traffic.get()) : null;
    this.frame = {
      ...this.stage,
      card: tip?.card ?? null,
      camera,
      subject: this.currentSubject(turning),
      beacons: this.beacons,
      selected,
      focus,
      walk,
      veil: this.veil,
      resting: now - this.movedAt >= REST_MS,
    };
    const sharp = this.painter.draw(this.frame) && !turning;
    this.overlays.merge(this.canvas, this.frame, now, this.movedAt);
    if (first) performance.mark("brain-drawn");
    this.pointed.set(tip);

    clearTimeout(this.restTimer);
    if (arrangement.moving || guide.moving || this.veil !== veil) this.redraw();
    else if (this.overlays.merged) this.restTimer = window.setTimeout(() => this.redraw(), MERGE_MS);
    else if (!sharp) this.restTimer = window.setTimeout(() => this.redraw(), REST_MS);
    else this.canvas.dataset.state = arrangement.computing ? "computing" : "still";
    // A canvas says nothing about itself, so tests and benchmarks read these.
    this.canvas.dataset.camera = `${camera.x.toFixed(1)} ${camera.y.toFixed(1)} ${camera.zoom.toFixed(4)}`;
    this.canvas.dataset.bodies = String(shown.size);
    this.canvas.dataset.layout = arrangement.layout;
  }
}
