import type { Session } from "../../../api/types";
import type { Body } from "../model/scene";
import { isBlocked, type Site } from "../traffic/survey";
import { toScreen } from "../view/camera";
import { atBearing, contains, grow, type Point, TAU } from "../view/geometry";
import { drawBodies, drawFace, hasFace } from "./bodies";
import { type Frame, liveRadius } from "./frame";
import { type Brush, drawHalo, drawSpark, drawTail, inkFor, traceCircle } from "./sparks";

export const RIPPLE_MS = 1400;
const ORBIT_MS = 4200;
const MOON_MS = 9000;
const CALL_MS = 2600;
/** More than this cannot be counted at a glance, so a numeral says how many. */
const COUNTABLE = 5;
const MAX_MOONS = 8;
/** Distances beyond `liveRadius`. */
const MOON_GAP = 7;
const DIAMOND_GAP = 9;

/** How far a site's marks reach beyond its `liveRadius`. */
export function reachOf(site: Site): number {
  if (isBlocked(site)) return DIAMOND_GAP + 4;
  return site.moons > 0 ? MOON_GAP + 1 : 1;
}

function locate(body: Body, { camera, width, height }: Frame): Point | null {
  const at = toScreen(camera, body);
  return contains(grow({ left: 0, top: 0, right: width, bottom: height }, 70), at.x, at.y) ? at : null;
}

function around(centre: Point, bearing: number, radius: number): Point {
  const { x, y } = atBearing(bearing, radius);
  return { x: centre.x + x, y: centre.y + y };
}

/** Returns whether what it drew moves. `level` is 1 when hot and 0.5 when warm. */
export function drawSite(brush: Brush, site: Site, level: number): boolean {
  const { pen, frame, time, plain } = brush;
  const { body, sessions, moons, errands, touches, heat } = site;
  const at = locate(body, frame);
  if (!at) return false;
  const { look } = frame.subject;
  const radius = liveRadius(body, frame);
  const blocked = isBlocked(site);
  const ink = inkFor(level);
  const orbiting = sessions.filter(({ state }) => state !== "blocked");

  if (!plain || blocked) {
    const color = blocked ? (look.dark ? look.accent : "#e0a83c") : look.liveGlow;
    const resting =
      errands.length + touches.length === 0 && !blocked && !sessions.some(({ state }) => state === "running");
    const glow = resting ? level / 2 : level;
    drawHalo(pen, at, radius * (sessions.length > 0 ? 2 + 1.5 * glow : 1.7 + glow), color, glow * 0.6);
  }
  pen.globalAlpha = ink;
  if (hasFace(body)) drawFace(pen, body, at, frame.subject, frame);
  else if (!plain) drawBodies(pen, [body], frame.subject, frame, true, ink);

  pen.strokeStyle = look.live;
  pen.lineWidth = 1;
  if (orbiting.length > 0 || errands.length + touches.length > 0) {
    pen.globalAlpha = ink * (sessions.length > 0 ? 0.5 : 0.85);
    traceCircle(pen, at, radius);
    pen.stroke();
  }
  if (time === null && heat === "hot" && !blocked) {
    // A ripple, held still: there were events just now.
    pen.globalAlpha = ink * 0.28;
    traceCircle(pen, at, radius + 3.5);
    pen.stroke();
  }
  if (blocked) drawBlocked(brush, at, radius + DIAMOND_GAP, ink, heat !== "dark");

  const turn = body.seed + (time ?? 0) / ORBIT_MS;
  orbiting.slice(0, COUNTABLE).forEach((session, i, all) => {
    drawSession(
      brush,
      session,
      (back) => around(at, (turn + (i - back / 2) / Math.max(all.length, 1.4)) * TAU, radius),
      ink,
    );
  });
  if (moons > 0) drawMoons(brush, site, at, radius + MOON_GAP, ink);

  const blockedCount = sessions.length - orbiting.length;
  if (orbiting.length > COUNTABLE || blockedCount > 1 || errands.length > 1) {
    const total = sessions.length + errands.length;
    drawNumeral(brush, total, around(at, TAU / 8, radius + 3), blocked ? look.accent : look.live, ink);
  }
  return heat !== "dark" && sessions.length > 0;
}

/** A running session is a spark, an idle one a hollow bead, and a failed one a cross. */
function drawSession(brush: Brush, { state }: Session, along: (back: number) => Point, ink: number): void {
  const { pen } = brush;
  const { look } = brush.frame.subject;
  const at = along(0);
  if (state === "running") {
    drawTail(brush, along, 2, ink);
    drawSpark(brush, at, 2.4, ink);
    return;
  }
  pen.globalAlpha = ink;
  pen.fillStyle = look.paper;
  pen.strokeStyle = state === "failed" ? look.danger : look.live;
  pen.lineWidth = state === "failed" ? 1.6 : 1.2;
  traceCircle(pen, at, state === "failed" ? 4 : 2.6);
  pen.fill();
  if (state === "failed") {
    pen.beginPath();
    for (const lean of [-3, 3]) {
      pen.moveTo(at.x - 3, at.y - lean);
      pen.lineTo(at.x + 3, at.y + lean);
    }
  }
  pen.stroke();
}

function drawMoons({ pen, frame, time }: Brush, site: Site, at: Point, radius: number, ink: number): void {
  const { look } = frame.subject;
  pen.strokeStyle = pen.fillStyle = look.live;
  pen.lineWidth = 1;
  pen.globalAlpha = ink * 0.4;
  pen.setLineDash([0.5, 3.5]);
  traceCircle(pen, at, radius);
  pen.stroke();
  pen.setLineDash([]);
  pen.globalAlpha = ink;
  const count = Math.min(site.moons, MAX_MOONS);
  for (let i = 0; i < count; i++) {
    traceCircle(pen, around(at, (site.body.seed + 0.4 + i / count - (time ?? 0) / MOON_MS) * TAU, radius), 2);
    pen.fill();
  }
}

/** The board's sign for a blocked session, on a diamond that encloses the body. */
function drawBlocked(brush: Brush, at: Point, radius: number, ink: number, calling: boolean): void {
  const { pen, time } = brush;
  const { look } = brush.frame.subject;
  const diamond = (centre: Point, size: number) => {
    pen.beginPath();
    for (const quarter of [0, 1, 2, 3]) {
      const { x, y } = around(centre, (quarter * TAU) / 4, size);
      pen.lineTo(x, y);
    }
    pen.closePath();
  };
  pen.strokeStyle = pen.fillStyle = look.accent;
  if (calling && time !== null) {
    const t = (time / CALL_MS) % 1;
    pen.globalAlpha = ink * 0.6 * (1 - t) ** 2;
    pen.lineWidth = 1;
    diamond(at, radius + 18 * (1 - (1 - t) ** 2));
    pen.stroke();
  }
  pen.globalAlpha = ink;
  pen.lineWidth = 1.6;
  diamond(at, radius);
  pen.stroke();
  const sign = { x: at.x, y: at.y - radius + 2 };
  diamond(sign, 8.5);
  pen.fill();
  pen.fillStyle = look.paper;
  pen.fillRect(sign.x - 1, sign.y - 4.5, 2, 5.5);
  pen.fillRect(sign.x - 1, sign.y + 2.4, 2, 2);
}

function drawNumeral({ pen, frame }: Brush, count: number, at: Point, color: string, ink: number): void {
  const { look } = frame.subject;
  const text = String(count);
  const width = 6 + 6 * text.length;
  pen.globalAlpha = ink;
  pen.fillStyle = color;
  pen.beginPath();
  pen.roundRect(at.x - 6, at.y - 6, width, 12, 6);
  pen.fill();
  pen.fillStyle = look.paper;
  pen.font = `650 9px ${look.sans}`;
  pen.textAlign = "center";
  pen.fillText(text, at.x - 6 + width / 2, at.y + 3.2);
}

/** Returns whether it is in view. */
export function drawRipple({ pen, frame }: Brush, body: Body, age: number, strength: number): boolean {
  const at = locate(body, frame);
  if (!at) return false;
  const t = Math.max(0, age) / RIPPLE_MS;
  pen.strokeStyle = frame.subject.look.live;
  pen.lineWidth = 1.5 - t;
  pen.globalAlpha = strength * 0.7 * (1 - t) ** 1.6;
  traceCircle(pen, at, liveRadius(body, frame) + (hasFace(body) ? 14 : 32) * (1 - (1 - t) ** 2.4));
  pen.stroke();
  return true;
}
