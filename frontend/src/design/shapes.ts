export interface Shape {
  name: string;
  /** SVG path data around the origin, as heavy to the eye as a disc of radius 1. `new Path2D` takes it. */
  path: string;
  /** Stroked instead of filled. */
  hollow: boolean;
}

const circle = (r: number, sweep = 0) =>
  `M${-r} 0a${r} ${r} 0 1 ${sweep} ${2 * r} 0a${r} ${r} 0 1 ${sweep} ${-2 * r} 0Z`;

const DISC: Shape = { name: "disc", path: circle(1), hollow: false };

const SHAPES = new Map<string, Shape>([
  ["project", { name: "ringed", path: circle(1.35) + circle(1.12, 1) + circle(0.78), hollow: false }],
  ["machine", { name: "square", path: "M-.88-.88H.88V.88H-.88Z", hollow: false }],
  [
    "idea",
    {
      name: "star",
      path: "M0-1.45Q.26-.26 1.45 0Q.26.26 0 1.45Q-.26.26-1.45 0Q-.26-.26 0-1.45Z",
      hollow: false,
    },
  ],
  ["routine", { name: "triangle", path: "M0-1.2L1.15.85H-1.15Z", hollow: false }],
  ["application", { name: "hexagon", path: "M0-1.12L.97-.56V.56L0 1.12L-.97.56V-.56Z", hollow: false }],
  ["lesson", { name: "diamond", path: "M0-1.25L1.1 0L0 1.25L-1.1 0Z", hollow: false }],
  ["memory", { name: "bookmark", path: "M-.78-1.1H.78V1.15L0 .5L-.78 1.15Z", hollow: false }],
  ["document", { name: "sheet", path: "M-.75-1H.25L.75-.5V1H-.75Z", hollow: true }],
  ["command", { name: "chevron", path: "M-.95-1.1L1.2 0L-.95 1.1L-.4 0Z", hollow: false }],
  ["repo", { name: "cell", path: "M0-1.12L.97-.56V.56L0 1.12L-.97.56V-.56Z", hollow: true }],
  ["folder", { name: "folder", path: "M-1-.8H-.2L.1-.45H1V.8H-1Z", hollow: true }],
  ["template", { name: "frame", path: "M-.8-.8H.8V.8H-.8Z", hollow: true }],
  ["unresolved", { name: "ring", path: circle(0.9), hollow: true }],
]);

export function typeShape(type: string): Shape {
  return SHAPES.get(type) ?? DISC;
}
