import { Search } from "lucide-react";
import type { GraphNode } from "../api/types";
import { count } from "../components/count";
import { Field } from "../components/Field";
import { Loaded } from "../components/Loaded";
import { NodeGlyph } from "../design/NodeGlyph";
import { groupBy } from "../groupBy";
import { Highlighted } from "../palette/Highlighted";
import { navigate } from "../routing";
import { MAX_QUERY, noteHref, type useHits } from "./link";

interface ContentsProps {
  nodes: GraphNode[];
  open: string | null;
  typed: string;
  hits: ReturnType<typeof useHits>;
  color: (group: string) => string;
}

const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const folderOf = ({ id }: GraphNode) => id.slice(0, Math.max(0, id.lastIndexOf("/")));

/** Every note by folder, or what the search has found. */
export function Contents({ nodes, open, typed, hits, color }: ContentsProps) {
  const search = (q: string) => navigate(noteHref(open, { q }), { replace: true });
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const folders = groupBy(
    [...nodes].sort((a, b) => byName(folderOf(a), folderOf(b)) || byName(a.title, b.title)),
    folderOf,
  );
  const glyph = (node: GraphNode | undefined) => (
    <NodeGlyph type={node?.type ?? "root"} color={color(node?.group ?? "root")} size={11} />
  );
  const link = (path: string) =>
    ({ href: noteHref(path, { q: typed }), "aria-current": path === open ? "page" : undefined }) as const;

  return (
    <nav className="guest-contents" aria-label="Notes">
      <Field
        label="Search these notes"
        placeholder="Search these notes"
        hideLabel
        type="search"
        icon={Search}
        value={typed}
        maxLength={MAX_QUERY}
        autoComplete="off"
        onChange={(event) => search(event.target.value)}
        onKeyDown={(event) => event.key === "Escape" && search("")}
      />
      <div className="guest-list">
        {typed.trim() ? (
          <Loaded query={hits} what="the results">
            {({ hits: found }) => (
              <>
                <p className={found.length > 0 ? "eyebrow" : "guest-none"} role="status">
                  {found.length > 0 ? count(found.length, "result") : "Nothing found. Try other words."}
                </p>
                <ul>
                  {found.map((hit) => (
                    <li key={hit.path}>
                      <a {...link(hit.path)}>
                        {glyph(byId.get(hit.path))}
                        <strong>
                          <Highlighted text={hit.title} ranges={hit.titleHighlights} />
                        </strong>
                        <small>
                          <Highlighted text={hit.snippet} ranges={hit.highlights} />
                        </small>
                      </a>
                    </li>
                  ))}
                </ul>
              </>
            )}
          </Loaded>
        ) : (
          [...folders].map(([folder, members]) => (
            <div key={folder}>
              {folder && <p className="eyebrow">{folder.replaceAll("/", " / ")}</p>}
              <ul aria-label={folder || undefined}>
                {members.map((node) => (
                  <li key={node.id}>
                    <a {...link(node.id)}>
                      {glyph(node)}
                      {node.title}
                    </a>
                  </li>
                ))}
              </ul>
            </div>
          ))
        )}
      </div>
    </nav>
  );
}
