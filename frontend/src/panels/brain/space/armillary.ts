import type { Frame, Pen } from "../paint/frame";
import type { Spot, Vector } from "../view/attitude";
import { clamp, mix, TAU } from "../view/geometry";

/** A circle on the sphere: a parallel of the equator, leant toward the pole and then swung about the axis. */
interface Hoop {
  latitude?: number;
  lean?: number;
  swing?: number;
  strength: number;
}

const DEGREE = TAU / 360;
const OBLIQUITY = 23.4 * DEGREE;
const EQUATOR: Hoop = { strength: 0.62 };
const HOOPS: readonly Hoop[] = [
  { lean: OBLIQUITY, swing: 70 * DEGREE, strength: 0.3 },
  { lean: 90 * DEGREE, swing: 35 * DEGREE, strength: 0.22 },
  { lean: 90 * DEGREE, swing: 125 * DEGREE, strength: 0.22 },
  { latitude: 90 * DEGREE - OBLIQUITY, strength: 0.24 },
  { latitude: OBLIQUITY - 90 * DEGREE, strength: 0.24 },
];
const SEGMENTS = 180;
const SHADES = 6;

function onHoop({ latitude = 0, lean = 0, swing = 0 }: Hoop, angle: number, radius: number): Vector {
  const [x, y, z] = [
    Math.cos(angle) * Math.cos(latitude),
    -Math.sin(latitude),
    Math.sin(angle) * Math.cos(latitude),
  ];
  const ahead = y * Math.sin(lean) + z * Math.cos(lean);
  return {
    x: (x * Math.cos(swing) + ahead * Math.sin(swing)) * radius,
    y: (y * Math.cos(lean) - z * Math.sin(lean)) * radius,
    z: (ahead * Math.cos(swing) - x * Math.sin(swing)) * radius,
  };
}

/** The brass hoops around the bodies, which show how the globe is turned. `rim` is the radius of their outline. */
export function drawArmillary(
  pen: Pen,
  { camera, subject: { look, spacing } }: Frame,
  project: (at: Vector) => Spot,
  radius: number,
  rim: number,
  presence: number,
): void {
  const scale = camera.zoom * spacing;
  /** Lines that fade with depth, in one stroke for each shade. */
  const stroke = (strength: number, count: number, ends: (i: number) => [Vector, Vector]) => {
    const shades = Array.from({ length: SHADES }, () => new Path2D());
    for (let i = 0; i < count; i++) {
      const [from, to] = ends(i).map(project) as [Spot, Spot];
      const path = shades[clamp(Math.floor(((from.depth + 1) / 2) * SHADES), 0, SHADES - 1)];
      path?.moveTo(from.x * scale + camera.x, from.y * scale + camera.y);
      path?.lineTo(to.x * scale + camera.x, to.y * scale + camera.y);
    }
    shades.forEach((path, shade) => {
      pen.globalAlpha = presence * strength * mix(0.2, 1, shade / (SHADES - 1));
      pen.stroke(path);
    });
  };
  const hoop = (each: Hoop, reach = radius) =>
    stroke(each.strength, SEGMENTS, (i) => [
      onHoop(each, (i * TAU) / SEGMENTS, reach),
      onHoop(each, ((i + 1) * TAU) / SEGMENTS, reach),
    ]);

  pen.strokeStyle = look.accent;
  pen.lineWidth = 0.9;
  for (const each of [EQUATOR, ...HOOPS]) hoop(each);
  hoop({ strength: 0.32 }, radius * 1.035);
  stroke(0.6, SEGMENTS, (i) => [
    onHoop(EQUATOR, (i * TAU) / SEGMENTS, radius),
    onHoop(EQUATOR, (i * TAU) / SEGMENTS, radius * (i % 5 ? 1.015 : 1.035)),
  ]);
  stroke(0.9, 2, (i) => [
    { x: 0, y: (i ? 1 : -1) * radius, z: 0 },
    { x: 0, y: (i ? 1.12 : -1.12) * radius, z: 0 },
  ]);
  pen.globalAlpha = presence * 0.34;
  pen.beginPath();
  pen.arc(camera.x, camera.y, rim * scale, 0, TAU);
  pen.stroke();
}
