import type { GraphNode } from "../api/types";
import { Backlinks } from "./Backlinks";

/** A node that is no file of the vault: a ghost or an application. */
export function NodeView({ node }: { node: GraphNode }) {
  const ghost = node.type === "unresolved";
  const about = ghost
    ? "Notes link to this name, but no note has it yet. Write one, and it will take this place."
    : node.description;
  return (
    <>
      <header className="note-head">
        <h1>{node.title}</h1>
        {about && <p className="note-aside">{about}</p>}
      </header>
      <Backlinks
        target={node.id}
        heading={ghost ? "Referred to by" : "Notes"}
        none="No note refers to this."
      />
    </>
  );
}
