import { FACE_GRID, type Face } from "./faces";
import { useFaces } from "./useFaces";

/** Decorative: put a name beside it. */
export function FaceGlyph({ face, size = FACE_GRID }: { face: Face; size?: number }) {
  return (
    <svg
      data-face={face.name}
      width={size}
      height={size}
      viewBox={`0 0 ${FACE_GRID} ${FACE_GRID}`}
      shapeRendering="crispEdges"
      aria-hidden="true"
    >
      {face.layers.map(({ color, path }) => (
        <path key={color} d={path} fill={color} />
      ))}
    </svg>
  );
}

/** `agent` is a node's id, or comes from `agentKey`. */
export function AgentFace({ agent, size }: { agent: string; size?: number }) {
  return <FaceGlyph face={useFaces()(agent)} size={size} />;
}
