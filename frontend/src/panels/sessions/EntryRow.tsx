import "./entries.css";
import { ChevronRight, CircleAlert, CirclePause, FoldVertical, Info } from "lucide-react";
import { type CSSProperties, memo } from "react";
import { useDetail } from "../../api/traces";
import type { TraceEntry } from "../../api/types";
import { count } from "../../components/count";
import { Prose } from "../../reader/Prose";
import { formatMoment } from "../../time/moment";
import { took } from "../flows/wording";
import { DetailError, EntryDetail } from "./EntryDetail";
import { Lines } from "./Lines";
import { KIND_ICONS, verdict } from "./wording";

interface EntryProps {
  sessionId: string;
  entry: TraceEntry;
  depth: number;
  open: boolean;
  current: boolean;
  /** Whether a step with no outcome may still be running. */
  live: boolean;
  /** The steps of the subagent that it spawned. */
  nested: number | undefined;
  onToggle: (key: string, open: boolean) => void;
}

const MARKS = {
  compaction: { icon: FoldVertical, label: "Context compacted" },
  interrupt: { icon: CirclePause, label: "Interrupted" },
  failure: { icon: CircleAlert, label: "The turn failed" },
  notice: { icon: Info, label: "Notice" },
};

export const EntryRow = memo(function EntryRow(props: EntryProps) {
  const { entry, depth, current } = props;
  const Body = { prompt: Words, reasoning: Words, reply: Reply, step: Step }[entry.type as string] ?? Mark;
  return (
    <li
      className="entry"
      data-type={entry.type}
      data-key={entry.key}
      data-nested={depth > 0 || undefined}
      aria-current={current || undefined}
      style={{ "--depth": Math.min(depth, 5) } as CSSProperties}
    >
      <Body {...props} />
    </li>
  );
});

function Words({ sessionId, entry, depth, open, onToggle }: EntryProps) {
  const detail = useDetail(sessionId, entry, open && Boolean(entry.more));
  const label = entry.type === "reasoning" ? "Reasoning" : depth > 0 ? "Task" : "You";
  return (
    <div className="entry-words">
      <header>
        <span className="eyebrow">{label}</span>
        {entry.type === "prompt" && (
          <time dateTime={new Date(entry.at).toISOString()}>{formatMoment(entry.at)}</time>
        )}
      </header>
      <p dir="auto">{(open && detail.data?.text) || entry.title || "No text was recorded."}</p>
      {entry.more && (
        <button type="button" aria-expanded={open} onClick={() => onToggle(entry.key, !open)}>
          {open ? "Show less" : "Show all"}
        </button>
      )}
      <DetailError query={detail} />
    </div>
  );
}

function Reply({ sessionId, entry }: EntryProps) {
  const detail = useDetail(sessionId, entry);
  return (
    <div className="entry-reply">
      {detail.data?.html ? <Prose html={detail.data.html} /> : <p className="prose">{entry.title}</p>}
      <DetailError query={detail} />
    </div>
  );
}

function Step({ sessionId, entry, open, live, nested, onToggle }: EntryProps) {
  const kind = entry.kind ?? "other";
  const Icon = KIND_ICONS[kind];
  const ending = verdict(entry, live);
  return (
    <>
      <button
        type="button"
        className="step"
        data-kind={kind}
        data-outcome={entry.outcome ?? (live ? "running" : "unknown")}
        aria-expanded={open}
        onClick={() => onToggle(entry.key, !open)}
      >
        <Icon />
        <span className="step-kind">{kind === "other" ? "tool" : kind}</span>
        <span className="step-title truncate">{entry.title}</span>
        <span className="step-facts">
          {nested !== undefined && <span>{count(nested, "step")}</span>}
          <Lines added={entry.added} removed={entry.removed} />
          {ending && <span className="step-verdict">{ending}</span>}
          {typeof entry.took === "number" && <span className="step-took">{took(entry.took)}</span>}
        </span>
        <ChevronRight className="entry-chevron" />
      </button>
      {open && <EntryDetail sessionId={sessionId} entry={entry} folded={nested !== undefined} />}
    </>
  );
}

function Mark({ sessionId, entry, open, onToggle }: EntryProps) {
  const { icon: Icon, label } = MARKS[entry.type as keyof typeof MARKS];
  const line = (
    <>
      <Icon />
      <b>{label}</b>
      <span className="truncate">{entry.title}</span>
    </>
  );
  if (!entry.title) return <p className="entry-mark">{line}</p>;
  return (
    <>
      <button
        type="button"
        className="entry-mark"
        aria-expanded={open}
        onClick={() => onToggle(entry.key, !open)}
      >
        {line}
        <ChevronRight className="entry-chevron" />
      </button>
      {open && <EntryDetail sessionId={sessionId} entry={entry} />}
    </>
  );
}
