import { useGraph } from "../api/graph";
import { useMentions } from "../api/notes";
import type { Mention } from "../api/types";
import { formatNumber } from "../components/count";
import { Loaded } from "../components/Loaded";
import { NextPage } from "../components/NextPage";
import { NodeGlyph } from "../design/NodeGlyph";
import { useGroupColor } from "../design/useGroupColor";
import { nodeHref } from "../routing";

/** The notes that refer to `target`, with the words around each link. */
export function Backlinks({ target, heading, none }: { target: string; heading: string; none: string }) {
  const query = useMentions(target);
  const nodes = useGraph().data?.nodes;
  const color = useGroupColor();
  const total = query.data?.pages[0]?.total;
  // A note may move from one page to the next between two fetches.
  const mentions = new Map<string, Mention>(
    query.data?.pages.flatMap((page) => page.mentions.map((mention) => [mention.path, mention])),
  );
  const nodeAt = new Map(
    nodes?.filter((node) => mentions.has(node.path ?? "")).map((node) => [node.path, node]),
  );

  return (
    <section className="backlinks" aria-label={heading}>
      <h2 className="eyebrow">
        {heading} {total ? <span>{formatNumber(total)}</span> : null}
      </h2>
      <Loaded query={query} what="the links">
        {() =>
          total === 0 ? (
            <p>{none}</p>
          ) : (
            <ul>
              {[...mentions.values()].map((mention) => {
                const node = nodeAt.get(mention.path);
                return (
                  <li key={mention.path}>
                    <a href={nodeHref(mention)} title={mention.path}>
                      <NodeGlyph type={node?.type ?? "root"} color={color(node?.group ?? "root")} size={12} />
                      <strong>{mention.title}</strong>
                      {[...new Set(mention.excerpts)].map((excerpt) => (
                        <span key={excerpt}>{excerpt}</span>
                      ))}
                    </a>
                  </li>
                );
              })}
            </ul>
          )
        }
      </Loaded>
      <NextPage query={query} />
    </section>
  );
}
