import { SPACING } from "../layout/rings";
import { atBearing, type Box, boxAround, contains, grow, TAU } from "../view/geometry";
import type { Pen, Subject, Viewport } from "./frame";

const NUMERAL_OFFSET = 19;
/** A smaller dial, as on a phone, goes without numerals. */
const NUMBERED_RIM = 240;

const numeralStep = (rim: number) => (rim > 900 ? 10 : 30);

/** Where the rim's numerals are on screen, for labels to avoid. */
export function numeralBoxes({ rings, dial }: Subject, { camera }: Viewport): Box[] {
  const rim = rings.rim * camera.zoom;
  const count = dial > 0 && rim >= NUMBERED_RIM ? 360 / numeralStep(rim) : 0;
  return Array.from({ length: count }, (_, i) => {
    const { x, y } = atBearing((i * TAU) / count, rim + NUMERAL_OFFSET);
    return boxAround({ x: camera.x + x, y: camera.y + y }, 9);
  });
}

/** The instrument under the bodies: a ring or belt for each group, inside a graduated brass rim. */
export function drawDial(pen: Pen, subject: Subject, view: Viewport): void {
  const { rings, look, dial, scene, shown, colouring } = subject;
  if (dial <= 0) return;
  const { x, y, zoom } = view.camera;
  const hairline = 1 / view.pixelRatio;
  const circle = (radius: number, alpha: number, width = 1) => {
    // A hairline is the fast path, so on a dense screen it is made stronger instead of wider.
    pen.globalAlpha = Math.min(1, alpha * dial * (width === 1 ? view.pixelRatio ** 0.75 : 1));
    pen.lineWidth = width === 1 ? hairline : width;
    pen.beginPath();
    pen.arc(x, y, radius, 0, TAU);
    pen.stroke();
  };

  for (const orbit of rings.orbits) {
    const inSight = scene.groups.get(orbit.group)?.some((body) => shown.has(body));
    const strength = (inSight ? 1 : 0.3) * (look.dark ? 1 : 1.3) * (colouring ? 0.6 : 1);
    pen.strokeStyle = colouring ? look.inkFaint : look.groupColor(orbit.group);
    if (orbit.lanes === 1) {
      circle(orbit.inner * zoom, 0.34 * strength);
      continue;
    }
    const inner = (orbit.inner - SPACING * 0.7) * zoom;
    const outer = (orbit.outer + SPACING * 0.7) * zoom;
    circle((inner + outer) / 2, 0.04 * strength, outer - inner);
    circle(inner, 0.24 * strength);
    circle(outer, 0.24 * strength);
  }

  const rim = rings.rim * zoom;
  pen.strokeStyle = pen.fillStyle = look.accent;
  circle(rim, 0.55);
  circle(rim + 9, 0.24);
  drawScale(pen, rim, subject, view);
  pen.globalAlpha = 1;
}

function drawScale(pen: Pen, rim: number, { look, dial, rings }: Subject, view: Viewport): void {
  const { x, y, zoom } = view.camera;
  const screen = grow({ left: 0, top: 0, right: view.width, bottom: view.height }, 30);
  const ray = (degrees: number, from: number, to: number, alpha: number) => {
    const { x: dx, y: dy } = atBearing((degrees * TAU) / 360, 1);
    pen.globalAlpha = alpha * dial;
    pen.beginPath();
    pen.moveTo(x + dx * from, y + dy * from);
    pen.lineTo(x + dx * to, y + dy * to);
    pen.stroke();
  };

  pen.lineWidth = Math.max(0.75, 1 / view.pixelRatio);
  const first = (rings.orbits[0]?.inner ?? rings.rim) * zoom;
  for (let degrees = 0; degrees < 360; degrees += 30) ray(degrees, first, rim, look.dark ? 0.07 : 0.11);

  const step = [0.25, 0.5, 1, 2].find((degrees) => (degrees * TAU * rim) / 360 >= 5) ?? 5;
  pen.font = `400 9px ${look.sans}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (let degrees = 0; degrees < 360; degrees += step) {
    const bearing = (degrees * TAU) / 360;
    const at = atBearing(bearing, rim + NUMERAL_OFFSET);
    if (!contains(screen, x + at.x, y + at.y)) continue;
    const major = degrees % 10 === 0;
    ray(degrees, rim, rim + (major ? 9 : degrees % 5 === 0 ? 6 : 3.5), major ? 0.7 : 0.45);
    if (rim < NUMBERED_RIM || degrees % numeralStep(rim) !== 0) continue;
    pen.save();
    pen.translate(x + at.x, y + at.y);
    pen.rotate(at.y > 1 ? bearing + TAU / 2 : bearing);
    pen.globalAlpha = 0.62 * dial;
    pen.fillText(`${degrees}°`, 0, 0);
    pen.restore();
  }
}
