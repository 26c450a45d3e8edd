import type { GraphNode } from "../api/types";
import { isHostMemory, Neighbours } from "./Neighbours";
import { ProjectLink } from "./ProjectLink";

/** A repo or a folder that agents work in and that no note claims. */
export function AnchorView({ node }: { node: GraphNode }) {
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
      <Neighbours id={node.id} heading="Skills, agents and commands" keep={(each) => !isHostMemory(each)} />
      <Neighbours id={node.id} heading="Claude Code’s memory" keep={isHostMemory} />
    </>
  );
}
