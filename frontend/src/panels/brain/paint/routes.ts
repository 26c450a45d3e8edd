import type { Route } from "../traffic/survey";
import { toScreen } from "../view/camera";
import { boundsOf, clamp, mix, type Point } from "../view/geometry";
import { liveRadius } from "./frame";
import { linkBend } from "./links";
import { type Brush, drawSpark, drawTail, inkFor } from "./sparks";

const MAX_DOTS = 4;
const RAY_MS = 5200;
const TAIL_MS = 340;

/** The part of a link's curve that lies between the marks at its ends, on screen. */
interface Course {
  at(t: number): Point;
  length: number;
}

/** Returns whether it is in view. */
export function drawRoute(brush: Brush, route: Route, level: number): boolean {
  const { pen, frame, time } = brush;
  const course = plot(route, brush);
  if (!course) return false;
  const { look } = frame.subject;
  const ink = inkFor(level);
  const ray = route.travellers === 0;

  // The control point of the quadratic curve through these three.
  const [start, middle, end] = [course.at(0), course.at(0.5), course.at(1)];
  const bend = { x: 2 * middle.x - (start.x + end.x) / 2, y: 2 * middle.y - (start.y + end.y) / 2 };
  pen.strokeStyle = look.live;
  pen.lineWidth = ray ? 1 / frame.pixelRatio : 1;
  pen.globalAlpha = ray ? level * 0.2 * frame.pixelRatio ** 0.6 : ink * 0.55;
  pen.beginPath();
  pen.moveTo(start.x, start.y);
  pen.quadraticCurveTo(bend.x, bend.y, end.x, end.y);
  pen.stroke();

  const seed = route.from.seed + route.to.seed;
  if (ray) {
    if (time === null) return true;
    const t = (seed + time / RAY_MS) % 1;
    const alpha = level * 0.75 * Math.sin(t * Math.PI) ** 0.7;
    drawTail(brush, (back) => course.at(Math.max(0, t - (back * 34) / course.length)), 1.1, alpha);
    return true;
  }

  const dots = Math.min(route.travellers, MAX_DOTS);
  // By the distance in the world, so that a zoom does not make the dots jump along their way.
  const distance = Math.hypot(route.from.x - route.to.x, route.from.y - route.to.y);
  const lap = distance > 420 ? 6400 : distance > 160 ? 4800 : 3400;
  for (let dot = 0; dot < dots; dot++) {
    const along = (back: number) => {
      if (time === null) return course.at(Math.max(0, (dot + 1) / (dots + 1) - (back * 22) / course.length));
      const phase = seed + dot / dots + (time - back * TAIL_MS) / lap;
      return course.at((1 - Math.cos(phase * 2 * Math.PI)) / 2);
    };
    drawTail(brush, along, 1.8, ink);
    drawSpark(brush, along(0), 2.1, ink);
  }
  return true;
}

function plot({ from, to, travellers }: Route, { frame }: Brush): Course | null {
  const { camera, subject, width, height } = frame;
  const a = toScreen(camera, from);
  const b = toScreen(camera, to);
  const bend = toScreen(camera, linkBend(from, to, subject));
  const box = boundsOf([a, b, bend]);
  if (!box || box.right < 0 || box.bottom < 0 || box.left > width || box.top > height) return null;
  const leg = (end: Point) => Math.max(1, Math.hypot(end.x - bend.x, end.y - bend.y));
  // A quadratic curve leaves each end at twice the length of its leg.
  const first = clamp(liveRadius(from, frame) / (2 * leg(a)), 0, 0.45);
  const last = 1 - clamp((travellers > 0 ? liveRadius(to, frame) : 5) / (2 * leg(b)), 0, 0.45);
  return {
    length: (leg(a) + leg(b)) * (last - first),
    at(part) {
      const t = mix(first, last, part);
      return {
        x: mix(mix(a.x, bend.x, t), mix(bend.x, b.x, t), t),
        y: mix(mix(a.y, bend.y, t), mix(bend.y, b.y, t), t),
      };
    },
  };
}
