import { type MouseEvent, type ReactNode, useEffect, useRef } from "react";
import type { GraphNode } from "../api/types";
import { Chip } from "../components/Chip";
import { Loaded } from "../components/Loaded";
import { Empty } from "../components/States";
import { NodeGlyph } from "../design/NodeGlyph";
import { markAnchor, showAnchor } from "../reader/anchors";
import { Properties } from "../reader/Properties";
import { Prose } from "../reader/Prose";
import { parseRoute } from "../routing";
import { isMissing, noteHref, type SharedNote, useSharedNote } from "./link";

interface Setting {
  nodes: GraphNode[];
  color: (group: string) => string;
}

/** `children` stand above the note. */
export function GuestNote(props: Setting & { path: string; anchor: string | null; children: ReactNode }) {
  const { path, anchor, nodes, color, children } = props;
  const query = useSharedNote(path);
  const html = query.data?.html;
  const scroller = useRef<HTMLElement>(null);
  const reached = useRef<string | null>(null);

  // The link that led here may be gone with the last note, which would drop the keyboard at the top of the page.
  useEffect(() => {
    if (document.activeElement === document.body) scroller.current?.focus({ preventScroll: true });
  }, []);

  // An edit renews the mark, but must not pull the reader back to it.
  useEffect(() => {
    if (html === undefined || scroller.current === null) return;
    if (reached.current === anchor) markAnchor(scroller.current, anchor);
    else reached.current = showAnchor(scroller.current, anchor) ? anchor : null;
  }, [html, anchor]);

  /** A second click on a link within the note does not change the address. */
  function follow(event: MouseEvent<HTMLElement>): void {
    const link = (event.target as Element).closest('a[href^="#/"]')?.getAttribute("href");
    if (link && link === location.hash) showAnchor(event.currentTarget, parseRoute(link).params.at ?? null);
  }

  return (
    <div className="reader">
      <section
        ref={scroller}
        className="reader-scroll"
        aria-label="Note"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        onClickCapture={follow}
      >
        <article>
          {children}
          {isMissing(query.error) ? (
            <Empty title="This note is not here">
              <p>
                It is not among what was shared. <a href={noteHref(null)}>See what is.</a>
              </p>
            </Empty>
          ) : (
            <Loaded query={query} what="the note">
              {(note) => <Sheet note={note} nodes={nodes} color={color} />}
            </Loaded>
          )}
        </article>
      </section>
    </div>
  );
}

function Sheet({ note, nodes, color }: Setting & { note: SharedNote }) {
  const description = note.properties.find(({ name }) => name === "description")?.html.join(" ");
  const byId = new Map(nodes.map((node) => [node.id, node]));
  return (
    <>
      <header className="note-head">
        <h1>{note.title}</h1>
        {description && <Prose className="note-description" html={`<p>${description}</p>`} />}
        {note.tags.length > 0 && (
          <ul className="note-tags" aria-label="Tags">
            {note.tags.map((tag) => (
              <li key={tag}>
                <Chip href={nodes.length > 1 ? noteHref(null, { q: `#${tag}` }) : undefined}>#{tag}</Chip>
              </li>
            ))}
          </ul>
        )}
      </header>
      <Properties properties={note.properties.filter(({ name }) => name !== "description")} />
      {note.html.trim() ? (
        <Prose className="note-body" html={note.html} title={note.title} />
      ) : (
        <p className="note-aside">This note has no text yet.</p>
      )}
      {note.backlinks.length > 0 && (
        <section className="backlinks" aria-label="Backlinks">
          <h2 className="eyebrow">
            Backlinks <span>{note.backlinks.length}</span>
          </h2>
          <ul>
            {note.backlinks.map(({ path, title, excerpt }) => {
              const node = byId.get(path);
              return (
                <li key={path}>
                  <a href={noteHref(path)}>
                    <NodeGlyph type={node?.type ?? "root"} color={color(node?.group ?? "root")} size={12} />
                    <strong>{title}</strong>
                    {excerpt && <span>{excerpt}</span>}
                  </a>
                </li>
              );
            })}
          </ul>
        </section>
      )}
    </>
  );
}
