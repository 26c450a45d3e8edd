import { RotateCw } from "lucide-react";
import { filtersOn, isBlank, type Search, useSearch } from "../../api/search";
import { useStatus } from "../../api/status";
import type { Hit, IndexStatus } from "../../api/types";
import { Button } from "../../components/Button";
import { count } from "../../components/count";
import { PrivateMark } from "../../components/PrivateMark";
import { useNoteGlyph } from "../../design/useNoteGlyph";
import { nodeHref } from "../../routing";
import { Highlighted } from "../Highlighted";
import type { Section } from "../section";
import { useGraphView } from "./useGraphView";

export function useNoteHits(typed: Search, settled: Search): Section {
  const { data, error, isPlaceholderData, refetch } = useSearch(settled);
  const index = useStatus().data?.index;
  const glyph = useNoteGlyph();
  const view = useGraphView();
  const label = "Notes";
  if (isBlank(typed)) return { label, options: [], remark: backlog(index) };

  let message: Section["message"];
  if (!data && error) {
    message = (
      <>
        <span className="field-error">Could not search. {error.message}</span>
        <Button icon={RotateCw} onClick={() => refetch()}>
          Try again
        </Button>
      </>
    );
  } else if (!data) message = "Searching…";
  else if (data.hits.length === 0)
    message = `No note matches. Try ${filtersOn(settled) ? "fewer filters" : "other words"}.`;

  return {
    label,
    stale: typed !== settled || isPlaceholderData || (!data && !error),
    message,
    remark: [data?.reason, backlog(index)].filter(Boolean).join(" "),
    options: (data?.hits ?? []).map((hit) => ({
      key: hit.path,
      href: nodeHref(hit, { ...view, at: hit.anchor }),
      nodeId: hit.id,
      content: (
        <>
          {glyph(hit)}
          <HitText hit={hit} />
        </>
      ),
    })),
  };
}

function backlog(index: IndexStatus | undefined): string | null {
  if (index?.state === "indexing") return "Still indexing: some notes may be missing.";
  return index?.pendingEmbeddings ? `${count(index.pendingEmbeddings, "passage")} still to embed.` : null;
}

function HitText({ hit }: { hit: Hit }) {
  const folder = hit.path.split("/").slice(0, -1).join("/");
  return (
    <span className="hit">
      <span className="hit-head">
        <strong className="truncate">
          <Highlighted text={hit.title} ranges={hit.titleHighlights} />
          {hit.heading && hit.heading !== hit.title && <span> › {hit.heading}</span>}
        </strong>
        {hit.private && <PrivateMark />}
        <small className="truncate" title={hit.path}>
          {folder}
        </small>
      </span>
      <span className="hit-snippet">
        <Highlighted text={hit.snippet} ranges={hit.highlights} />
      </span>
    </span>
  );
}
