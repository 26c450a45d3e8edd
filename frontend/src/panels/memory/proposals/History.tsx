import { Undo2 } from "lucide-react";
import type { MouseEvent } from "react";
import { type UpkeepAction, undoAction, useUpkeepActions } from "../../../api/upkeep";
import { Age } from "../../../components/Age";
import { Button } from "../../../components/Button";
import { Chip } from "../../../components/Chip";
import { formatNumber } from "../../../components/count";
import { Loaded } from "../../../components/Loaded";
import { NextPage } from "../../../components/NextPage";
import { Empty } from "../../../components/States";
import { factHref } from "../facts/wording";
import { keepPlace } from "../keepPlace";
import { report } from "../Receipt";
import { describe } from "./wording";

const SHOWN = 6;

export function History() {
  const query = useUpkeepActions();
  return (
    <Loaded query={query} what="the history">
      {({ pages }) => {
        const actions = pages.flatMap((page) => page.actions);
        return actions.length === 0 ? (
          <Empty title="Nothing has been done yet">
            <p>
              Settle a proposal, and it is listed here with a way to undo it. So is what agents and decay do.
            </p>
          </Empty>
        ) : (
          <>
            <ol className="card" aria-label="History">
              {actions.map((action) => (
                <Row key={action.id} action={action} />
              ))}
            </ol>
            <NextPage query={query} />
          </>
        );
      }}
    </Loaded>
  );
}

function author({ by, agent, host }: UpkeepAction): string {
  if (by !== "agent") return by === "person" ? "You" : "The scheduler";
  return `${agent ?? "An agent"}${host ? ` on ${host}` : ""}`;
}

function Row({ action }: { action: UpkeepAction }) {
  const { accepted, facts, result, undoneAt } = action;
  const undo = (event: MouseEvent) => {
    keepPlace(event.currentTarget);
    void report(undoAction(action.id), () => ({ text: "Undone." }));
  };
  const Gone = accepted && !undoneAt ? "del" : "span";
  return (
    <li className="memo upkeep-action">
      <div>
        <p className="upkeep-said">
          <strong>{describe(action)}</strong> {author(action)} · <Age since={action.at} /> ago
        </p>
        <ul className="upkeep-texts">
          {facts.slice(0, SHOWN).map(({ id, text }) => (
            <li key={id}>
              <a href={factHref(id)}>
                <Gone>{text}</Gone>
              </a>
            </li>
          ))}
          {facts.length > SHOWN && <li>and {formatNumber(facts.length - SHOWN)} more</li>}
          {result && !undoneAt && (
            <li className="upkeep-result">
              <a href={factHref(result.id)}>{result.text}</a>
            </li>
          )}
        </ul>
      </div>
      {undoneAt ? (
        <Chip>Undone</Chip>
      ) : (
        <Button icon={Undo2} onClick={undo}>
          Undo
        </Button>
      )}
    </li>
  );
}
