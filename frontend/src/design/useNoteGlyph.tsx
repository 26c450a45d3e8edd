import { type ReactNode, useMemo } from "react";
import { useGraph } from "../api/graph";
import { NodeGlyph } from "./NodeGlyph";
import { useGroupColor } from "./useGroupColor";

/** Draws a note that is known by its id in the shape and colour that it has on the graph. */
export function useNoteGlyph(): (note: { id: string }) => ReactNode {
  const nodes = useGraph().data?.nodes;
  const byId = useMemo(() => new Map(nodes?.map((node) => [node.id, node])), [nodes]);
  const color = useGroupColor();
  return ({ id }) => {
    const node = byId.get(id);
    return <NodeGlyph type={node?.type ?? "root"} color={color(node?.group ?? "root")} size={12} />;
  };
}
