import { useGraph } from "../api/graph";
import type { GraphNode } from "../api/types";
import { NodeGlyph } from "../design/NodeGlyph";
import { useGroupColor } from "../design/useGroupColor";
import { nodeHref } from "../routing";

/** The nodes that a host's scan links with this one, of those that `keep` accepts. */
export function Neighbours(props: { id: string; heading: string; keep: (node: GraphNode) => boolean }) {
  const { id, heading, keep } = props;
  const graph = useGraph().data;
  const color = useGroupColor();
  const edges = graph?.edges.filter(
    (edge) => edge.kind === "scan" && (edge.source === id || edge.target === id),
  );
  const linked = new Set(edges?.map(({ source, target }) => (source === id ? target : source)));
  const nodes = graph?.nodes.filter((node) => linked.has(node.id) && keep(node)) ?? [];
  if (nodes.length === 0) return null;
  return (
    <section className="backlinks">
      <h2 className="eyebrow">{heading}</h2>
      <ul>
        {nodes.map((node) => (
          <li key={node.id}>
            <a href={nodeHref(node)}>
              <NodeGlyph type={node.type} color={color(node.group)} />
              <strong>{node.title}</strong>
              {node.description && <span>{node.description}</span>}
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

export const isHostMemory = (node: GraphNode): boolean => node.scope === "host";
