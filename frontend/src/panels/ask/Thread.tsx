import { Pencil, RotateCw, TextQuote } from "lucide-react";
import type { AnswerDetails, Grounds, Turn } from "../../api/types";
import { Button } from "../../components/Button";
import { Chip } from "../../components/Chip";
import { count } from "../../components/count";
import { Prose } from "../../reader/Prose";
import { Footnotes } from "./Footnotes";
import type { Flight } from "./flights";

interface ThreadProps {
  turns: readonly Turn[];
  flight: Flight | undefined;
  onRetry(question: string): void;
  onEdit(): void;
}

/** What it cites, else what a search found for it. To light a whole vault would say nothing. */
export function notesToLight(answer: Grounds | AnswerDetails | null | undefined): string[] {
  if (!answer) return [];
  const cited = "citations" in answer ? answer.citations : [];
  const notes = cited.length > 0 || answer.scope === "vault" ? cited : answer.sources;
  return notes.map((note) => note.id);
}

export function Thread({ turns, flight, onRetry, onEdit }: ThreadProps) {
  // The answer in flight has the key that its turn will have, so its text stays in place as it is saved.
  const shown: (Turn & { grounds?: Grounds | null })[] = flight
    ? [
        ...turns.slice(0, flight.after),
        { role: "user", content: flight.question, html: null, details: null },
        { role: "assistant", content: "", html: flight.html, details: null, grounds: flight.grounds },
      ]
    : [...turns];
  const answering = flight?.error === null;

  return (
    <div className="thread">
      {[...shown.entries()].map(([number, { role, content, html, details, grounds }]) =>
        role === "user" ? (
          <h2 key={number} className="question" dir="auto">
            {content}
          </h2>
        ) : (
          <article
            key={number}
            className="answer"
            aria-label={(details ?? grounds)?.passagesOnly ? "Passages" : "Answer"}
            aria-busy={answering && number === shown.length - 1}
            data-passages={(details ?? grounds)?.passagesOnly || undefined}
            data-turn={number}
          >
            {(details ?? grounds)?.passagesOnly && (
              <Chip tone="accent">
                <TextQuote />
                Passages, not an answer
              </Chip>
            )}
            {html && <Prose html={html} />}
            {details && <Footnotes details={details} lit={notesToLight(details)} />}
          </article>
        ),
      )}
      {flight?.error && (
        <div className="answer-error" role="alert">
          <p>
            <b>No answer.</b> {flight.error}
          </p>
          <Button icon={RotateCw} onClick={() => onRetry(flight.question)}>
            Try again
          </Button>
          <Button variant="quiet" icon={Pencil} onClick={onEdit}>
            Edit the question
          </Button>
        </div>
      )}
      <p className={answering ? "answer-progress" : "visually-hidden"} role="status">
        {flight ? answering && progressWords(flight) : "The answer is complete."}
      </p>
    </div>
  );
}

function progressWords({ grounds, html }: Flight): string {
  if (html) return "Writing…";
  return grounds ? `Reading ${count(grounds.sources.length, "note")}…` : "Looking through your notes…";
}
