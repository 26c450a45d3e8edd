import { useEffect, useMemo, useRef } from "react";
import { findNode, useGraph } from "../../api/graph";
import type { Graph } from "../../api/types";
import { Reader } from "../../reader/Reader";
import { createStore, useStore } from "../../store";
import type { Body } from "../brain/model/scene";
import { useScene } from "../brain/useScene";
import { useSky } from "../brain/useSky";

interface BesideProps {
  /** Node ids. */
  lit: readonly string[];
  note: string | null;
  anchor: string | null;
  onRead(note: string | null): void;
}

const NONE_HIDDEN: ReadonlySet<string> = new Set();
const twoColumns = matchMedia("(min-width: 1100px)");
const wide = createStore(twoColumns.matches);
twoColumns.addEventListener("change", () => wide.set(twoColumns.matches));

/** The graph with an answer's notes lit, and the reader. Where there is no room, it shows only to read a note. */
export function Beside(props: BesideProps) {
  const graph = useGraph().data;
  const shown = useStore(wide) || props.note !== null;
  return <div className="ask-beside">{shown && graph && <LitSky graph={graph} {...props} />}</div>;
}

function LitSky({ graph, lit: ids, note, anchor, onRead }: BesideProps & { graph: Graph }) {
  // As text, so that the sky is not painted again for every word of an answer.
  const listed = ids.join("\n");
  const lights = useMemo(() => ({ live: null, kept: listed ? listed.split("\n") : null }), [listed]);
  const { scene, shown, lit } = useScene(graph, NONE_HIDDEN, "", lights);
  const node = useMemo(() => (note ? findNode(graph.nodes, note) : undefined), [graph.nodes, note]);
  const selected = (node && scene.byId.get(node.id)) ?? null;
  const onChoose = (body: Body | null) => onRead(body && (body.node.path ?? body.id));
  const { sky, root, canvas, overlay } = useSky({ scene, layout: "rings", shown, lit, selected, onChoose });

  const reading = note !== null;
  useEffect(() => {
    if (!reading) sky?.rig.fit();
  }, [reading, sky]);

  return (
    <div ref={root} className="ask-sky">
      <canvas ref={canvas} role="img" aria-label="Graph of the vault" data-lit={lit?.size} />
      <canvas ref={overlay} hidden />
      {note && <Sheet note={note} anchor={anchor} onClose={() => onRead(null)} />}
    </div>
  );
}

/** Takes the focus from the citation that opened it, and gives it back. */
function Sheet({ note, anchor, onClose }: { note: string; anchor: string | null; onClose(): void }) {
  const sheet = useRef<HTMLDivElement>(null);
  const opener = useRef(document.activeElement);

  useEffect(() => {
    if (!sheet.current?.contains(document.activeElement)) opener.current = document.activeElement;
    if (note) sheet.current?.querySelector("section")?.focus({ preventScroll: true });
  }, [note]);

  function close(): void {
    const back = opener.current;
    onClose();
    // On a narrow screen the conversation is hidden until the next render.
    if (back instanceof HTMLElement) requestAnimationFrame(() => back.focus({ preventScroll: true }));
  }

  useEffect(() => {
    const onKey = (event: KeyboardEvent) => event.key === "Escape" && !event.isComposing && close();
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return (
    <div ref={sheet} className="ask-reader" data-covers="pane">
      <Reader target={note} anchor={anchor} onClose={close} />
    </div>
  );
}
