import { Check, Pencil } from "lucide-react";
import { type SyntheticEvent, useId, useState } from "react";
import { type Proposal, type Ruling, rule, undoAction } from "../../../api/upkeep";
import { Button } from "../../../components/Button";
import { nodeHref } from "../../../routing";
import { FactInput } from "../facts/FactInput";
import { Standing } from "../facts/FactRow";
import { Compared, FactText } from "../facts/FactText";
import { Provenance } from "../facts/Provenance";
import { keepPlace } from "../keepPlace";
import { report } from "../Receipt";
import { KINDS } from "./kinds";
import { describe } from "./wording";

export function ProposalCard({ proposal }: { proposal: Proposal }) {
  const { id, kind, facts, text, note } = proposal;
  const { icon: Icon, name, question, refusal } = KINDS[kind];
  const [busy, setBusy] = useState(false);
  const [draft, setDraft] = useState(kind === "cluster" ? text : null);
  const isPair = kind === "conflict" || kind === "duplicate";
  const field = useId();

  const settle = (ruling: Ruling) => async (event: SyntheticEvent) => {
    event.preventDefault();
    if (busy) return;
    keepPlace(event.currentTarget);
    setBusy(true);
    await report(rule(id, ruling), (action) => ({
      text: `${describe(action)}.`,
      undo: () => undoAction(action.id),
    }));
    setBusy(false);
  };

  return (
    <li className="card">
      <form className="proposal" data-kind={kind} onSubmit={settle({ verdict: "accept", text: draft })}>
        <header>
          <h2>
            <Icon />
            {name}
          </h2>
          <p>{question}</p>
          {note && <a href={nodeHref(note)}>{note.title}</a>}
        </header>
        <div className={isPair ? "proposal-facts proposal-pair" : "proposal-facts"}>
          {facts.map((fact, at) => (
            <div key={fact.id}>
              <p id={`${field}-${at}`} className="memo-text" dir="auto">
                {kind === "cluster" ? (
                  <FactText text={fact.text} />
                ) : (
                  <Compared text={fact.text} other={facts[1 - at]?.text ?? text ?? ""} />
                )}
              </p>
              <div className="memo-about">
                <Provenance fact={fact} />
                {(isPair || at === 0) && <Standing fact={fact} />}
              </div>
              {isPair && draft === null && (
                <Button
                  variant={kind === "duplicate" && at === 0 ? "primary" : "outline"}
                  icon={Check}
                  aria-describedby={`${field}-${at}`}
                  disabled={busy}
                  onClick={settle({ verdict: "accept", keep: fact.id })}
                >
                  Keep this one
                </Button>
              )}
            </div>
          ))}
        </div>
        {draft !== null && (
          <div className="proposal-draft">
            <label htmlFor={field} className="eyebrow">
              One fact of yours in their place
            </label>
            <FactInput
              id={field}
              value={draft}
              autoFocus={isPair}
              onChange={(event) => setDraft(event.target.value)}
            />
            {facts.some((fact) => !fact.project) && (
              <p className="memory-hint">Agents in every project may be told it.</p>
            )}
          </div>
        )}
        <footer>
          {(!isPair || draft !== null) && (
            <Button type="submit" variant="primary" icon={Check} disabled={busy}>
              {kind === "link" ? "Link it" : "Merge"}
            </Button>
          )}
          {isPair && (
            <Button
              variant="quiet"
              icon={draft === null ? Pencil : undefined}
              onClick={() => setDraft(draft === null ? (facts[0]?.text ?? "") : null)}
            >
              {draft === null ? "Write one instead" : "Cancel"}
            </Button>
          )}
          <Button variant="quiet" disabled={busy} onClick={settle({ verdict: "reject" })}>
            {refusal}
          </Button>
        </footer>
      </form>
    </li>
  );
}
