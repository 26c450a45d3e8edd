import { useGraph } from "../api/graph";
import type { GraphNode } from "../api/types";
import { NodeGlyph } from "../design/NodeGlyph";
import { useGroupColor } from "../design/useGroupColor";
import { nodeHref } from "../routing";
import { ProjectLink } from "./ProjectLink";

/** A repo or a folder that agents work in and that no note claims. */
export function AnchorView({ node }: { node: GraphNode }) {
  const graph = useGraph().data;
  const color = useGroupColor();
  const linked = new Set(graph?.edges.flatMap((edge) => (edge.source === node.id ? edge.target : [])));
  const assets = graph?.nodes.filter((each) => linked.has(each.id)) ?? [];
  const place = node.description ?? "";
  const property = /^([~/]|[a-z]:)/i.test(place) ? "dir" : "repo";
  return (
    <>
      <header className="note-head">
        <h1>{node.title}</h1>
        <p className="note-aside">
          No note claims this {node.type}. Add this to a project note’s frontmatter, and that note takes its
          place.
        </p>
        <ProjectLink id={node.id} />
      </header>
      <div className="prose">
        <pre>
          <code>{`${property}: ${JSON.stringify(place)}`}</code>
        </pre>
      </div>
      {assets.length > 0 && (
        <section className="backlinks">
          <h2 className="eyebrow">Skills, agents and commands</h2>
          <ul>
            {assets.map((asset) => (
              <li key={asset.id}>
                <a href={nodeHref(asset)}>
                  <NodeGlyph type={asset.type} color={color(asset.group)} />
                  <strong>{asset.title}</strong>
                  {asset.description && <span>{asset.description}</span>}
                </a>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
