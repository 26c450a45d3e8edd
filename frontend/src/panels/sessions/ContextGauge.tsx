import type { TraceSummary } from "../../api/types";
import { formatCompact } from "../../components/count";
import { formatMoment } from "../../time/moment";
import { Fact } from "./Fact";

const NAMES = {
  summary: "Summary",
  prompts: "Prompts",
  replies: "Replies",
  reading: "Reads and searches",
  commands: "Commands",
  edits: "Edits",
  other: "Other tools",
  rest: "Instructions and the rest",
};

/** `size` is the model's window, where the agent has said it. */
export function ContextGauge({ context, size }: { context: TraceSummary["context"]; size: number | null }) {
  const { tokens, compactedAt } = context;
  const estimated = context.parts.reduce((sum, part) => sum + part.tokens, 0);
  const rest = (tokens ?? 0) - estimated;
  const parts = [...context.parts, ...(rest > 0 ? [{ name: "rest" as const, tokens: rest }] : [])];
  const whole = tokens !== null && size ? Math.max(size, tokens) : (tokens ?? estimated);
  return (
    <Fact title="Context" note={compactedAt && `compacted ${formatMoment(compactedAt)}`}>
      <p className="facts-figure">
        <b>{tokens === null ? `about ${formatCompact(estimated)}` : formatCompact(tokens)}</b>
        {tokens !== null && size
          ? `of ${formatCompact(size)} tokens, ${Math.round((100 * tokens) / size)}%`
          : "tokens"}
      </p>
      <div className="facts-gauge" aria-hidden="true">
        {parts.map((part) => (
          <span key={part.name} data-part={part.name} style={{ width: `${(100 * part.tokens) / whole}%` }} />
        ))}
      </div>
      <dl className="facts-table">
        {parts.map((part) => (
          <div key={part.name}>
            <dt data-part={part.name}>{NAMES[part.name]}</dt>
            <dd>≈ {formatCompact(part.tokens)}</dd>
          </div>
        ))}
      </dl>
      <small>
        {tokens === null
          ? "Estimated from the length of the text, without the agent's own instructions."
          : "The total is measured. Its parts are estimated from the length of their text."}
        {!size && " The size of the window was not reported."}
      </small>
    </Fact>
  );
}
