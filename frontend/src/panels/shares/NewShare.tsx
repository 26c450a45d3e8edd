import { FileText, Folder, Search } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { useGraph } from "../../api/graph";
import type { Extent } from "../../api/shares";
import { Field } from "../../components/Field";
import { Loaded } from "../../components/Loaded";
import { allExtents } from "../../sharing/extents";
import { ShareDialog } from "../../sharing/ShareDialog";

const OFFERED = 40;

export function NewShare({ onClose }: { onClose: () => void }) {
  const graph = useGraph();
  const nodes = graph.data?.nodes;
  const all = useMemo(() => allExtents(nodes?.flatMap((node) => node.path ?? []) ?? []), [nodes]);
  const [typed, setTyped] = useState("");
  const [extent, setExtent] = useState<Extent>();
  const input = useRef<HTMLInputElement>(null);
  const words = typed.toLowerCase().split(/\s+/);
  const offered = all
    .filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)))
    .slice(0, OFFERED);

  useEffect(() => input.current?.focus(), []);

  function choose(chosen: Extent | undefined) {
    setExtent(chosen);
    setTyped(chosen?.path ?? typed);
    input.current?.focus();
  }

  return (
    <ShareDialog extent={extent} onClose={onClose}>
      <Field
        ref={input}
        label="Note or folder"
        placeholder="Part of its path"
        icon={extent ? (extent.kind === "note" ? FileText : Folder) : Search}
        value={typed}
        autoComplete="off"
        autoCapitalize="none"
        onChange={(event) => {
          setTyped(event.target.value);
          setExtent(undefined);
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || extent) return;
          event.preventDefault();
          choose(offered.find(({ path }) => path === typed) ?? offered[0]);
        }}
      />
      {!extent && (
        <Loaded query={graph} what="the notes">
          {() => (
            <ul className="share-offers" aria-label="Notes and folders">
              {offered.map((offer) => (
                <li key={offer.path}>
                  <button type="button" onClick={() => choose(offer)}>
                    {offer.kind === "note" ? <FileText /> : <Folder />}
                    {offer.path}
                  </button>
                </li>
              ))}
              {offered.length === 0 && <li>No note or folder has such a path.</li>}
            </ul>
          )}
        </Loaded>
      )}
    </ShareDialog>
  );
}
