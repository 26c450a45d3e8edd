import "./reader.css";
import { X } from "lucide-react";
import { type RefObject, useEffect, useLayoutEffect, useMemo, useRef } from "react";
import { ApiError } from "../api/client";
import { findNode, useGraph } from "../api/graph";
import { useNote } from "../api/notes";
import { IconButton } from "../components/Button";
import { Loaded } from "../components/Loaded";
import { Loading } from "../components/States";
import { NodeGlyph } from "../design/NodeGlyph";
import { useGroupColor } from "../design/useGroupColor";
import { href, navigate, parseRoute, useRoute } from "../routing";
import { markAnchor, showAnchor } from "./anchors";
import { MissingNote } from "./MissingNote";
import { NodeView } from "./NodeView";
import { NoteView } from "./NoteView";

export interface ReaderProps {
  /** A note's path or a node's id. */
  target: string;
  anchor?: string | null;
  onClose: () => void;
}

/** Fills its container, which must have a height. */
export function Reader({ target, anchor = null, onClose }: ReaderProps) {
  const graph = useGraph();
  const nodes = graph.data?.nodes;
  const node = useMemo(() => nodes && findNode(nodes, target), [nodes, target]);
  const color = useGroupColor();
  const frame = useRef<HTMLElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  useLinksInView(frame, scroller, target);

  let content = <NoteAt target={node?.path ?? target} anchor={anchor} scroller={scroller} />;
  if (node?.path === null) content = <NodeView node={node} />;
  // Only the graph knows whether an id names a file.
  else if (graph.isPending && !/\.md$/i.test(target)) content = <Loading label="Loading the note…" />;

  return (
    <section ref={frame} className="reader" aria-label="Reader" tabIndex={-1}>
      <div className="reader-bar">
        {node && <NodeGlyph type={node.type} color={color(node.group)} />}
        {node && <span className="eyebrow truncate">{kindOf(node.type)}</span>}
        <span className="reader-path truncate" title={node?.path ?? undefined}>
          {node ? node.path : target}
        </span>
        <IconButton icon={X} label="Close the reader" onClick={onClose} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div key={target} ref={scroller} className="reader-scroll" tabIndex={0}>
        <article>{content}</article>
      </div>
    </section>
  );
}

function kindOf(type: string): string {
  if (type === "root") return "note";
  return type === "unresolved" ? "not written yet" : type;
}

function NoteAt(props: { target: string; anchor: string | null; scroller: RefObject<HTMLElement | null> }) {
  const { target, anchor, scroller } = props;
  const query = useNote(target);
  const html = query.data?.html;
  const reached = useRef<string | null>(null);

  // An edit renews the mark, but must not pull the reader back to it.
  useEffect(() => {
    if (html === undefined || scroller.current === null) return;
    if (reached.current === anchor) markAnchor(scroller.current, anchor);
    else reached.current = showAnchor(scroller.current, anchor) ? anchor : null;
  }, [html, anchor, scroller]);

  if (query.error instanceof ApiError && query.error.status === 404) return <MissingNote target={target} />;
  return (
    <Loaded query={query} what="the note">
      {(note) => <NoteView note={note} />}
    </Loaded>
  );
}

/** Follows links to other notes without losing the graph's layout and filter, or the keyboard's place. */
function useLinksInView(
  frame: RefObject<HTMLElement | null>,
  scroller: RefObject<HTMLElement | null>,
  target: string,
) {
  const route = useRoute();
  const followed = useRef(false);

  useEffect(() => {
    function follow(event: MouseEvent) {
      const link = (event.target as Element).closest('a[href^="#/"]')?.getAttribute("href");
      if (!link || event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey)
        return;
      const to = parseRoute(link);
      if (to.panel !== route.panel) return;
      event.preventDefault();
      followed.current = true;
      navigate(href(to.panel, to.target, { ...route.params, at: null, ...to.params }));
      // The address does not change on a second click.
      if (to.target === route.target && scroller.current) showAnchor(scroller.current, to.params.at ?? null);
    }
    const element = frame.current;
    element?.addEventListener("click", follow);
    return () => element?.removeEventListener("click", follow);
  }, [frame, scroller, route]);

  // A new target replaces the link that held the focus.
  useLayoutEffect(() => {
    if (followed.current) scroller.current?.focus({ preventScroll: true });
    followed.current = false;
  }, [target]);
}
