import { type Camera, fitCamera, lookAt, mixCameras, panBy, panInto, toScreen, zoomAt } from "../view/camera";
import { type Box, centreOf, contains, grow, type Point } from "../view/geometry";
import { prefersStillness, startEasing } from "./motion";
import { isCramped, type Stage } from "./stage";

interface Listener {
  /** The world box that holds everything. */
  extent(): Box;
  onMove(): void;
}

/** From this zoom, neighbours on a ring can be told apart. */
const LEGIBLE_ZOOM = 0.55;
const READING_ZOOM = 0.85;
const FIT_MARGIN = 38;
const NARROW_FIT_MARGIN = 15;
/** How long a flick takes to lose most of its speed. */
const COAST_MS = 240;

/** The camera, and the ways it moves: at once under a hand, gliding, or coasting after a flick. */
export class Rig {
  camera: Camera = { x: 0, y: 0, zoom: 1 };
  /** The part of the screen that no pane or bar covers. */
  clear: Box = { left: 0, top: 0, right: 0, bottom: 0 };
  /** Shows everything and has not been moved since, so it follows a resize or a change of layout. */
  fitted = true;
  /** A person put it where it is, as against a fit or a selection. */
  byHand = false;
  /** The view to go back to when a sheet closes, unless it was the fitted one. */
  private beforeSheet: Camera | null = null;
  private flight: { to: Camera; at(now: number): Camera } | null = null;

  constructor(private readonly listener: Listener) {}

  get moving(): boolean {
    return this.flight !== null;
  }

  /** Where the camera will be when it stops. Repeated key presses build on this. */
  get destination(): Camera {
    return this.flight?.to ?? this.camera;
  }

  fitting(): Camera {
    const narrow = this.clear.right - this.clear.left < 500;
    return fitCamera(this.listener.extent(), grow(this.clear, narrow ? -NARROW_FIT_MARGIN : -FIT_MARGIN));
  }

  fit(milliseconds = 600): void {
    this.glide(this.fitting(), milliseconds);
    this.fitted = true;
    this.byHand = false;
  }

  /** Follows a change in the window or the panes. Returns whether the clear part of the screen changed. */
  restage(former: Stage, stage: Stage): boolean {
    const resized = stage.width !== former.width || stage.height !== former.height;
    const reshaped = JSON.stringify(stage.clear) !== JSON.stringify(former.clear);
    this.clear = stage.clear;
    if (isCramped(stage) && !isCramped(former)) {
      this.beforeSheet = this.fitted ? null : this.destination;
      this.fitted = false;
    } else if (isCramped(former) && !isCramped(stage)) {
      if (this.beforeSheet && !resized) this.glide(this.beforeSheet, 450);
      else this.fit(450);
    } else if (this.fitted && reshaped) this.fit(resized ? 0 : 450);
    else if (resized)
      this.glide(panBy(this.camera, (stage.width - former.width) / 2, (stage.height - former.height) / 2), 0);
    return reshaped;
  }

  /** Glides a place into the clear: by the shortest way, or to the middle and close enough to read. */
  reveal(place: Point, how: "nudge" | "centre", milliseconds: number): void {
    const { clear, fitted, destination: from } = this;
    const inner = grow(clear, -Math.min(48, (clear.bottom - clear.top) / 4));
    const at = toScreen(from, place);
    this.byHand = false;
    // With the whole of a small graph in view, moving would only push part of it out.
    const overview = fitted && from.zoom >= LEGIBLE_ZOOM;
    if (how === "centre" && !overview) {
      this.glide(lookAt(place, centreOf(clear), Math.max(from.zoom, READING_ZOOM)), milliseconds);
    } else if (!contains(fitted ? clear : inner, at.x, at.y)) {
      this.glide(panInto(from, place, inner), milliseconds);
    }
  }

  pan(dx: number, dy: number, milliseconds = 0): void {
    this.byHand = true;
    this.glide(panBy(milliseconds ? this.destination : this.camera, dx, dy), milliseconds);
  }

  zoom(factor: number, about: Point = centreOf(this.clear), milliseconds = 0): void {
    const from = milliseconds ? this.destination : this.camera;
    const least = factor < 1 ? this.fitting().zoom / 2 : 0;
    this.byHand = true;
    this.glide(zoomAt(from, about, factor, least), milliseconds);
  }

  glide(to: Camera, milliseconds: number): void {
    const from = this.camera;
    if (milliseconds === 0) {
      this.camera = to;
      this.flight = null;
    } else {
      // One glide taking over from another must not start from rest, or a held key would crawl.
      const progress = startEasing(milliseconds, this.flight ? (t) => 1 - (1 - t) ** 2 : undefined);
      this.flight = { to, at: (now) => mixCameras(from, to, progress(now)) };
    }
    this.fitted = false;
    this.listener.onMove();
  }

  /** Carries on from a flick, whose velocity is in pixels a millisecond. */
  coast(velocity: Point): void {
    if (prefersStillness()) return;
    const from = this.camera;
    const to = panBy(from, velocity.x * COAST_MS, velocity.y * COAST_MS);
    const progress = startEasing(COAST_MS * 3, (t) => 1 - (1 - t) ** 3);
    this.flight = { to, at: (now) => mixCameras(from, to, progress(now)) };
    this.listener.onMove();
  }

  halt(): void {
    this.flight = null;
  }

  advance(now: number): void {
    if (!this.flight) return;
    this.camera = this.flight.at(now);
    if (this.camera === this.flight.to) this.flight = null;
  }
}
