import { groupColors } from "./palette";
import { typeShape } from "./shapes";
import { useTheme } from "./theme";

/** Each body sits on the ellipse with radii `rx` and `ry`, at `angle` degrees. */
const BODIES = [
  { type: "project", rx: 170, ry: 62, angle: 52, size: 6.5 },
  { type: "idea", rx: 170, ry: 62, angle: 205, size: 5.5 },
  { type: "lesson", rx: 74, ry: 170, angle: 318, size: 4.5 },
  { type: "machine", rx: 74, ry: 170, angle: 140, size: 4 },
  { type: "routine", rx: 112, ry: 112, angle: 232, size: 4 },
  { type: "application", rx: 112, ry: 112, angle: 8, size: 3.6 },
];

/** The mark drawn large, as an instrument. */
export function Sphere() {
  const color = groupColors([], useTheme().theme);
  return (
    <svg className="sphere" viewBox="-220 -220 440 440" fill="none" strokeWidth="0.7" aria-hidden="true">
      <g stroke="var(--line-strong)">
        <circle r="198" />
        <circle r="194" strokeWidth="8" pathLength="180" strokeDasharray="0.1 0.9" />
        <circle r="191" strokeWidth="14" pathLength="12" strokeDasharray="0.01 0.99" />
        <circle r="112" />
        <circle r="40" strokeDasharray="1 4" />
      </g>
      <g transform="rotate(-24)">
        <g stroke="var(--line-strong)">
          <ellipse rx="74" ry="170" />
          <ellipse cy="-104" rx="130" ry="30" strokeDasharray="1 4" />
          <ellipse cy="104" rx="130" ry="30" strokeDasharray="1 4" />
        </g>
        <g stroke="var(--accent)">
          <circle r="170" strokeWidth="1.1" />
          <ellipse rx="170" ry="62" strokeWidth="1.1" />
          <path d="M0-216V-26M0 26V216" />
        </g>
        <g fill="var(--accent)">
          <circle r="22" opacity="0.08" />
          <circle r="14" opacity="0.16" />
          <circle r="8" />
        </g>
        {BODIES.map(({ type, rx, ry, angle, size }) => {
          const radians = (angle * Math.PI) / 180;
          const place = `translate(${rx * Math.cos(radians)} ${ry * Math.sin(radians)}) rotate(24) scale(${size})`;
          return (
            <g key={type} transform={place} fill={color(type)}>
              <circle r="2.6" opacity="0.12" />
              <path d={typeShape(type).path} />
            </g>
          );
        })}
      </g>
    </svg>
  );
}
