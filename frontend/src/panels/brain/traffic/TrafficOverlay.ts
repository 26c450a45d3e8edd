import type { Body } from "../model/scene";
import type { Frame, Overlay, Pen } from "../paint/frame";
import { drawRoute } from "../paint/routes";
import { drawRipple, drawSite, RIPPLE_MS } from "../paint/sites";
import type { Brush } from "../paint/sparks";
import { Fades } from "./Fades";
import type { Heat } from "./heat";
import { isBlocked, MAX_ROUTES, type Route, type Site, type Traffic } from "./survey";

export const MAX_SITES = 100;
const MAX_RIPPLES = 12;
/** Past this many sites, glows and tails would only blur together. */
const CROWD = 30;
const LEVELS: Record<Heat, number> = { hot: 1, warm: 0.5, dark: 0 };

/** The live marks. It is `still`, and so asks for no frames, whenever nothing that moves is in view. */
export class TrafficOverlay implements Overlay {
  still = false;
  private motion = true;
  private readonly sites = new Fades<Site>();
  private readonly routes = new Fades<Route>();
  private readonly ripples = new Map<string, number>();
  private drawnAt = 0;

  get empty(): boolean {
    return this.sites.all.size === 0 && this.routes.all.size === 0;
  }

  show({ sites, routes }: Traffic, motion: boolean): void {
    this.motion = motion;
    this.sites.aim(
      [...sites.values()]
        .slice(0, MAX_SITES)
        .map((mark) => ({ key: mark.body.id, mark, goal: isBlocked(mark) ? 1 : LEVELS[mark.heat] })),
      MAX_SITES,
    );
    this.routes.aim(
      Array.from(routes, ([key, mark]) => ({ key, mark, goal: LEVELS[mark.heat] })),
      MAX_ROUTES,
    );
  }

  ripple(nodeIds: readonly string[], now: number): void {
    for (const id of nodeIds) {
      if (this.sites.all.has(id) && this.ripples.size < MAX_RIPPLES) this.ripples.set(id, now);
    }
  }

  draw(pen: Pen, frame: Frame, now: number): boolean {
    const { motion } = this;
    const elapsed = motion ? Math.min(250, now - this.drawnAt) : Number.POSITIVE_INFINITY;
    this.drawnAt = now;
    let moving = [this.sites.advance(elapsed), this.routes.advance(elapsed)].includes(true);
    const brush: Brush = { pen, frame, time: motion ? now : null, plain: this.sites.all.size > CROWD };
    const { scene, shown } = frame.subject;
    // A mark that is going out may hold a body of the scene before this one.
    const find = ({ id }: Pick<Body, "id">) => {
      const body = scene.byId.get(id);
      return body && shown.has(body) ? body : null;
    };
    const presence = (...bodies: Body[]) =>
      frame.focus && bodies.includes(frame.focus) ? 1 : 1 - frame.veil * 0.8;

    pen.save();
    pen.lineCap = pen.lineJoin = "round";
    for (const { mark, level } of this.routes.all.values()) {
      const [from, to] = [find(mark.from), find(mark.to)];
      if (from && to) moving = drawRoute(brush, { ...mark, from, to }, level * presence(from, to)) || moving;
    }
    for (const [id, start] of this.ripples) {
      const body = find({ id });
      if (!body || !motion || now - start >= RIPPLE_MS) this.ripples.delete(id);
      else moving = drawRipple(brush, body, now - start, presence(body)) || moving;
    }
    const sites = [...this.sites.all.values()];
    // Blocked ones last, so that nothing covers them.
    sites.sort((a, b) => Number(isBlocked(a.mark)) - Number(isBlocked(b.mark)));
    for (const { mark, level } of sites) {
      const body = find(mark.body);
      if (body) moving = drawSite(brush, { ...mark, body }, level * presence(body)) || moving;
    }
    pen.restore();
    this.still = !motion || !moving;
    return !this.empty;
  }
}
