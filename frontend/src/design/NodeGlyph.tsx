import { typeShape } from "./shapes";

/** A node's shape as the graph draws it. Decorative: put the name beside it. */
export function NodeGlyph({ type, color, size = 14 }: { type: string; color: string; size?: number }) {
  const { path, hollow } = typeShape(type);
  return (
    <svg className="glyph" width={size} height={size} viewBox="-1.5 -1.5 3 3" aria-hidden="true">
      <path d={path} fill={hollow ? "none" : color} stroke={hollow ? color : "none"} strokeWidth={0.28} />
    </svg>
  );
}
