import "./reader.css";
import { X } from "lucide-react";
import { type RefObject, useEffect, useMemo, useRef } from "react";
import { ApiError } from "../api/client";
import { findNode, useGraph } from "../api/graph";
import { useNote } from "../api/notes";
import { IconButton } from "../components/Button";
import { Loaded } from "../components/Loaded";
import { Loading } from "../components/States";
import { NodeGlyph } from "../design/NodeGlyph";
import { useGroupColor } from "../design/useGroupColor";
import { AgentFace } from "../faces/FaceGlyph";
import { useSheetDrag } from "../gestures/useSheetDrag";
import { href, parseRoute } from "../routing";
import { ShareAction } from "../sharing/ShareAction";
import { AnchorView } from "./AnchorView";
import { AssetView } from "./AssetView";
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
  useFollowedLinks(frame, scroller, target);
  useSheetDrag(frame, onClose);

  let content = <NoteAt target={node?.path ?? target} anchor={anchor} scroller={scroller} />;
  if (node?.scope) content = <AssetView id={node.id} />;
  else if (node?.path === null && node.group === "agents") content = <AnchorView node={node} />;
  else if (node?.path === null) content = <NodeView node={node} />;
  // Only the graph knows whether an id names a file.
  else if (graph.isPending && !/\.md$/i.test(target)) content = <Loading label="Loading the note…" />;

  return (
    <section ref={frame} className="reader" aria-label="Reader" tabIndex={-1}>
      <div className="reader-bar">
        {node?.type === "agent" && (
          <a
            className="button button-quiet button-icon"
            href={href("icons", null, { agent: node.id })}
            aria-label="Change its face"
            title="Change its face"
          >
            <AgentFace agent={node.id} size={28} />
          </a>
        )}
        {node && node.type !== "agent" && <NodeGlyph type={node.type} color={color(node.group)} />}
        {node && <span className="eyebrow truncate">{kindOf(node.type)}</span>}
        <span className="reader-path truncate" title={node?.path ?? undefined}>
          {node ? node.path : target}
        </span>
        {node?.path && !node.scope && <ShareAction key={node.path} path={node.path} />}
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
      {(note) => ("copies" in note ? <AssetView id={note.id} /> : <NoteView note={note} />)}
    </Loaded>
  );
}

/** Does for the note's links what a change of address alone would not. */
function useFollowedLinks(
  frame: RefObject<HTMLElement | null>,
  scroller: RefObject<HTMLElement | null>,
  target: string,
) {
  useEffect(() => {
    const listening = new AbortController();
    function follow(event: MouseEvent) {
      const link = (event.target as Element).closest('a[href^="#/"]')?.getAttribute("href");
      if (!link || event.metaKey || event.ctrlKey || event.shiftKey || scroller.current === null) return;
      const to = parseRoute(link);
      // A second click on a link within the note does not change the address.
      if (to.target === target) showAnchor(scroller.current, to.params.at ?? null);
      // The next note replaces the link, which would drop the keyboard at the top of the page.
      else frame.current?.focus({ preventScroll: true });
    }
    frame.current?.addEventListener("click", follow, { signal: listening.signal });
    return () => listening.abort();
  }, [frame, scroller, target]);
}
