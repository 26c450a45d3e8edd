import { Check, Minus, ThumbsDown, ThumbsUp } from "lucide-react";
import { useVote, type Weighed } from "../../../api/whisper";
import { IconButton } from "../../../components/Button";
import { Highlighted } from "../../../palette/Highlighted";
import { href } from "../../../routing";
import { VERDICTS } from "./wording";

const percent = (score: number) => `${Math.min(Math.max(score, 0), 1) * 100}%`;

export function Candidates({ candidates }: { candidates: readonly Weighed[] }) {
  if (candidates.length === 0) return null;
  return (
    <ul className="whisper-candidates" aria-label="Candidates">
      {candidates.map((each) => (
        <Candidate key={`${each.kind} ${each.subject} ${each.text}`} candidate={each} />
      ))}
    </ul>
  );
}

function Candidate({ candidate }: { candidate: Weighed }) {
  const { kind, subject, label, verdict, helpful } = candidate;
  const vote = useVote(candidate);
  const Mark = verdict === "given" ? Check : Minus;
  return (
    <li data-verdict={verdict}>
      <div className="whisper-said">
        <p>
          <Highlighted text={candidate.text} ranges={candidate.highlights} />
        </p>
        <small>
          <span className="whisper-verdict">
            <Mark />
            {VERDICTS[verdict]}
          </span>
          {kind === "fact" ? (
            <a href={href("memory", `facts/${subject}`)}>
              Fact from {label === "the person" ? "you" : label}
            </a>
          ) : (
            <a href={href("brain", subject)}>{label ? `${subject} › ${label}` : subject}</a>
          )}
        </small>
        {vote.error && (
          <p className="field-error" role="alert">
            {vote.error.message}
          </p>
        )}
      </div>
      <Score candidate={candidate} />
      <div className="whisper-votes">
        {[true, false].map((choice) => (
          <IconButton
            key={String(choice)}
            icon={choice ? ThumbsUp : ThumbsDown}
            label={choice ? "Helpful for prompts like this" : "Not helpful for prompts like this"}
            aria-pressed={helpful === choice}
            onClick={() => vote.mutate(helpful === choice ? null : choice)}
          />
        ))}
      </div>
    </li>
  );
}

function Score({ candidate: { score, nudge, gate } }: { candidate: Weighed }) {
  return (
    <div className="whisper-score">
      <div className="whisper-track" aria-hidden="true">
        <span style={{ width: percent(score + nudge) }} />
        <i style={{ left: percent(gate) }} />
      </div>
      <small>
        <b>{(score + nudge).toFixed(2)}</b> against a gate of {gate.toFixed(2)}
        {Math.abs(nudge) >= 0.005 && (
          <span>
            with {nudge > 0 ? "+" : "−"}
            {Math.abs(nudge).toFixed(2)} from feedback
          </span>
        )}
      </small>
    </div>
  );
}
