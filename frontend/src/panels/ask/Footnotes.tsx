import { ChevronRight, Orbit, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { AnswerDetails, NoteRef } from "../../api/types";
import { count } from "../../components/count";
import { ShowMore } from "../../components/ShowMore";
import { useNoteGlyph } from "../../design/useNoteGlyph";
import { litParams } from "../../palette/address";
import { href, nodeHref } from "../../routing";
import { costWords, tokenWords } from "./wording";

/** What stands under an answer: its warnings, its sources and what it cost. */
export function Footnotes({ details, lit }: { details: AnswerDetails; lit: readonly string[] }) {
  const { citations, unresolved, sources, scope, provider, model } = details;
  const [open, setOpen] = useState(false);
  return (
    <footer>
      {details.truncated && (
        <p className="answer-warning">
          <TriangleAlert aria-label="Warning" />
          The model reached its limit, so this answer is cut short.
        </p>
      )}
      {unresolved.length > 0 && (
        <p className="answer-warning">
          <TriangleAlert aria-label="Warning" />
          Cited, but private or not in your notes: {unresolved.join(", ")}
        </p>
      )}
      {citations.length > 0 && !details.passagesOnly && <NoteChips label="Cited notes" notes={citations} />}
      {sources.length > 0 && (
        <details onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>
            <ChevronRight />
            Sources: {scope === "vault" ? "every public note, " : "parts of "}
            {scope === "vault" ? `${sources.length} in all` : count(sources.length, "note")}
          </summary>
          {open && (
            <ShowMore items={sources} step={60}>
              {(some) => <NoteChips label="Sources" notes={some} />}
            </ShowMore>
          )}
        </details>
      )}
      <p className="answer-facts">
        {!details.passagesOnly && (
          <span>
            {[model ?? provider, tokenWords(details.usage), costWords(details.costUsd)].join(" · ")}
          </span>
        )}
        {lit.length > 0 && (
          <a href={href("brain", null, litParams(lit))}>
            <Orbit />
            Show on the graph
          </a>
        )}
      </p>
    </footer>
  );
}

function NoteChips({ label, notes }: { label: string; notes: readonly NoteRef[] }) {
  const glyph = useNoteGlyph();
  return (
    <ul className="answer-notes" aria-label={label}>
      {notes.map((note) => (
        <li key={note.path}>
          <a className="chip" href={nodeHref(note)} title={note.path}>
            {glyph(note)}
            {note.title}
          </a>
        </li>
      ))}
    </ul>
  );
}
