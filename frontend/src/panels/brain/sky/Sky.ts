import { createStore } from "../../../store";
import type { Body, Scene } from "../model/scene";
import {
  type Beacon,
  blankPen,
  type Frame,
  type Overlay,
  type Pen,
  penFor,
  type Subject,
} from "../paint/frame";
import type { Look } from "../paint/look";
import { Painter } from "../paint/Painter";
import { LINKS_IN_MOTION } from "../paint/Plate";
import { NO_TRAFFIC } from "../traffic/survey";
import { fitCamera, toScreen, toWorld } from "../view/camera";
import { placeCard } from "../view/card";
import { type Box, boundsOf, clamp, contains, grow, type Point } from "../view/geometry";
import { pick } from "../view/picking";
import { Arrangement, type LayoutName } from "./Arrangement";
import { prefersStillness } from "./motion";
import { Rig } from "./Rig";
import { isCramped, type Stage } from "./stage";

/** What the panel asks the sky to show. */
export interface Content {
  scene: Scene;
  layout: LayoutName;
  look: Look;
  shown: ReadonlySet<Body>;
  lit: ReadonlySet<Body> | null;
  selected: Body | null;
  onChoose(body: Body | null): void;
}

/** The body under the pointer or the keyboard's cursor, and where it is on screen. */
export interface Pointed extends Point {
  body: Body;
  /** The room kept for its tooltip. */
  card: Box;
}

const SHOWN = ["scene", "layout", "look", "shown", "lit", "selected"] as const;
const REST_MS = 110;
const VEIL_MS = 260;
/** With more bodies than this, a pan cannot spare the time to compose a second canvas. */
const HEAVY = 1500;
/** How long after such a pan the overlays go back to their own canvas. */
const MERGE_MS = 300;

/** The graph on a canvas. It asks for a frame only when something has changed, so an idle sky costs nothing. */
export class Sky {
  readonly rig: Rig;
  readonly arrangement: Arrangement;
  readonly pointed = createStore<Pointed | null>(null);
  readonly layoutState = createStore<"ready" | "computing" | "failed">("ready");
  readonly traffic = createStore(NO_TRAFFIC);
  private readonly painter: Painter;
  private readonly overlays = new Set<Overlay>();
  private beacons: ReadonlyMap<Body, Beacon> = new Map();
  private subject: Subject | null = null;
  private frame: Frame | null = null;
  private pointedId: string | null = null;
  private pickedId: string | null = null;
  private carried: ReadonlySet<Body> | null = null;
  /** The camera last moved to show the selection, and follows it through a change of layout. */
  private following = true;
  private stale = true;
  /** The overlays are part of the sky's own picture, and move on only when that does. */
  private merged = false;
  private veil = 0;
  private lastTick = 0;
  private movedAt = 0;
  private request = 0;
  private restTimer = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly overlayCanvas: HTMLCanvasElement,
    public content: Content,
    private stage: Stage,
  ) {
    this.painter = new Painter(canvas);
    this.arrangement = new Arrangement(content.scene, content.layout, {
      onChange: (wholesale) => this.onRearranged(wholesale),
      onFailure: () => {
        this.layoutState.set("failed");
        this.redraw();
      },
    });
    this.rig = new Rig({
      extent: () => this.arrangement.extent(this.content.shown),
      onMove: () => {
        this.movedAt = performance.now();
        this.following = false;
        this.redraw();
      },
    });
    this.rig.clear = stage.clear;
    this.onRearranged(true, 0);
  }

  /** The stage comes with the content, since selecting a note also opens the pane that it must stay clear of. */
  update(content: Content, stage: Stage): void {
    const { content: before, stage: former } = this;
    this.content = content;
    const same = SHOWN.every((key) => content[key] === before[key]);
    if (same && JSON.stringify(stage) === JSON.stringify(former)) return;
    this.stage = stage;
    if (content.look !== before.look || content.shown !== before.shown || content.lit !== before.lit)
      this.subject = null;
    if (content.scene !== before.scene) this.arrangement.setScene(content.scene);
    const reshaped = this.rig.restage(former, stage);
    if (content.layout !== before.layout) {
      // The old view means nothing in the new layout.
      if (!content.selected) this.rig.fitted = true;
      this.following = true;
      this.arrangement.setLayout(content.layout);
    }

    const { selected } = content;
    if (selected && selected.id !== before.selected?.id) {
      // A body chosen on the sky is already under the eye. One reached by a link has to be found.
      this.reveal(selected, selected.id === this.pickedId && !isCramped(stage) ? "nudge" : "centre");
      this.pickedId = null;
    } else if (selected && reshaped) {
      this.reveal(selected, "nudge");
    }
    this.redraw();
  }

  reveal(body: Body, how: "nudge" | "centre", milliseconds = 600): void {
    this.rig.reveal(this.arrangement.placeOf(body), how, milliseconds);
    this.following = body === this.content.selected;
  }

  /** Glides to show these bodies together. */
  frameBodies(bodies: readonly Body[]): void {
    const bounds = boundsOf(bodies.map((body) => this.arrangement.placeOf(body)));
    if (bounds) this.rig.glide(fitCamera(grow(bounds, 60), grow(this.rig.clear, -30)), 600);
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
    this.pickedId = body?.id ?? null;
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
    cancelAnimationFrame(this.request);
    clearTimeout(this.restTimer);
    this.arrangement.stop();
  }

  private onRearranged(wholesale: boolean, milliseconds = 750): void {
    this.subject = null;
    this.layoutState.set(this.arrangement.computing ? "computing" : "ready");
    const { selected } = this.content;
    const { following } = this;
    if (wholesale && this.rig.fitted) this.rig.fit(milliseconds);
    if (wholesale && following && selected) this.reveal(selected, "centre", milliseconds);
    this.redraw();
  }

  private describe(body: Body): Pointed | null {
    const { camera, clear } = this.rig;
    const at = toScreen(camera, body);
    if (!contains(clear, at.x, at.y)) return null;
    const site = this.traffic.get().sites.get(body);
    return {
      body,
      ...at,
      card: placeCard(
        at,
        body.neighbours.map((other) => toScreen(camera, other)),
        clear,
        site ? site.sessions.length + site.errands.length : 0,
      ),
    };
  }

  private redraw(): void {
    this.stale = true;
    this.canvas.dataset.state = "moving";
    this.wake();
  }

  private wake(): void {
    this.request ||= requestAnimationFrame(() => this.tick(performance.now()));
  }

  private tick(now: number): void {
    this.request = 0;
    if (this.stale) this.paint(now);
    this.lastTick = now;
    if (this.frame && this.overlays.size > 0 && !this.merged) {
      this.drawOverlays(blankPen(this.overlayCanvas, this.frame), this.frame, now);
      this.overlayCanvas.hidden = this.overlays.size === 0;
      if ([...this.overlays].some((overlay) => !overlay.still)) this.wake();
    }
  }

  private drawOverlays(pen: Pen, frame: Frame, now: number): void {
    for (const overlay of this.overlays) if (!overlay.draw(pen, frame, now)) this.overlays.delete(overlay);
  }

  private paint(now: number): void {
    const { arrangement, rig, content } = this;
    this.stale = false;
    if (this.stage.width === 0 || this.stage.height === 0) return;
    if (rig.moving) this.movedAt = now;
    arrangement.advance(now);
    rig.advance(now);
    const { scene, shown, lit, look, selected } = content;
    const { rings, dial } = arrangement;
    const some = arrangement.moving ?? this.carried;
    // In a small graph, links can afford to follow their bodies frame by frame.
    const moving = some && scene.links.length <= LINKS_IN_MOTION ? "all" : some;
    if (!this.subject || moving === "all" || moving !== this.subject.moving) {
      this.subject = { scene, shown, lit, look, rings, dial, moving, reach: arrangement.reach };
    }

    const pointed = this.pointedBody;
    const veil = pointed ? 0.62 : selected ? 0.45 : 0;
    const step = prefersStillness() ? 1 : clamp(now - this.lastTick, 16, 50) / VEIL_MS;
    this.veil = Math.abs(veil - this.veil) <= step ? veil : this.veil + Math.sign(veil - this.veil) * step;
    const { camera } = rig;
    const resting = now - this.movedAt >= REST_MS;
    const first = this.frame === null;
    const tip = pointed && !this.carried ? this.describe(pointed) : null;
    this.frame = {
      ...this.stage,
      card: tip?.card ?? null,
      camera,
      subject: this.subject,
      beacons: this.beacons,
      selected,
      focus: pointed ?? selected,
      veil: this.veil,
      resting,
    };
    const sharp = this.painter.draw(this.frame);
    this.merged = this.overlays.size > 0 && shown.size > HEAVY && now - this.movedAt < MERGE_MS;
    if (this.merged) {
      this.overlayCanvas.hidden = true;
      this.drawOverlays(penFor(this.canvas), this.frame, now);
    }
    if (first) performance.mark("brain-drawn");
    this.pointed.set(tip);

    clearTimeout(this.restTimer);
    if (arrangement.moving || rig.moving || this.veil !== veil) this.redraw();
    else if (this.merged) this.restTimer = window.setTimeout(() => this.redraw(), MERGE_MS);
    else if (!sharp) this.restTimer = window.setTimeout(() => this.redraw(), REST_MS);
    else this.canvas.dataset.state = arrangement.computing ? "computing" : "still";
    // A canvas says nothing about itself, so tests and benchmarks read these.
    this.canvas.dataset.camera = `${camera.x.toFixed(1)} ${camera.y.toFixed(1)} ${camera.zoom.toFixed(4)}`;
    this.canvas.dataset.bodies = String(shown.size);
  }
}
