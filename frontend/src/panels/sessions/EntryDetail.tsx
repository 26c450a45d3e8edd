import { useDetail } from "../../api/traces";
import type { TraceDetail, TraceEntry } from "../../api/types";
import { useRoute } from "../../routing";
import { clockTime, took } from "../flows/wording";

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

export function DetailError({ query }: { query: ReturnType<typeof useDetail> }) {
  return (
    query.error && (
      <p className="field-error" role="alert">
        {query.error.message}{" "}
        <button type="button" onClick={() => query.refetch()}>
          Try again
        </button>
      </p>
    )
  );
}

interface DetailProps {
  sessionId: string;
  entry: TraceEntry;
  /** Keeps the call itself out of the way of the subagent's steps below it. */
  folded?: boolean;
}

export function EntryDetail({ sessionId, entry, folded }: DetailProps) {
  const query = useDetail(sessionId, entry);
  const detail = query.data;
  const facts = [
    detail?.tool,
    clockTime(entry.at),
    typeof entry.took === "number" && took(entry.took),
    typeof entry.exitCode === "number" && `exit code ${entry.exitCode}`,
  ];
  const line = facts.filter(Boolean).join(" · ");
  const call = (
    <>
      <Block label="Text" text={detail?.text} />
      <Block label="Input" text={detail?.input} />
      <Block label="Output" text={detail?.output} />
    </>
  );
  const sought = useRoute().params.find;
  return (
    <div className="entry-detail">
      {query.isPending && <p role="status">Loading…</p>}
      <DetailError query={query} />
      {detail?.diffs.map((diff) => (
        <Diff key={diff.path} diff={diff} />
      ))}
      {folded || detail?.diffs.length ? (
        <details open={Boolean(sought) || entry.outcome === "error"}>
          <summary>{line}</summary>
          {call}
        </details>
      ) : (
        detail !== undefined && (
          <>
            {call}
            <p>{line}</p>
          </>
        )
      )}
    </div>
  );
}

function Block({ label, text }: { label: string; text: string | null | undefined }) {
  if (!text) return null;
  return (
    <figure>
      <figcaption className="eyebrow">{label}</figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only from within */}
      <pre tabIndex={0}>{text}</pre>
    </figure>
  );
}

/** Neighbouring lines of one kind share an element, so a new file of any length is a single one. */
function Diff({ diff }: { diff: TraceDetail["diffs"][number] }) {
  const runs: { from: number; kind: string | undefined; lines: string[] }[] = [];
  diff.lines.forEach((line, from) => {
    const [kind, last] = [LINE_KINDS[line.charAt(0)], runs.at(-1)];
    if (last && last.kind === kind) last.lines.push(line);
    else runs.push({ from, kind, lines: [line] });
  });
  return (
    <figure className="entry-diff">
      <figcaption>{diff.path}</figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only from within */}
      <pre tabIndex={0}>
        {runs.map((run) => (
          <span key={run.from} data-line={run.kind}>
            {`${run.lines.join("\n")}\n`}
          </span>
        ))}
      </pre>
    </figure>
  );
}
