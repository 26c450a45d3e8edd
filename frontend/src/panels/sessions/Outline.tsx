import { count } from "../../components/count";
import { ShowMore } from "../../components/ShowMore";
import { Lines } from "./Lines";
import type { Turn } from "./rows";

interface OutlineProps {
  turns: readonly Turn[];
  current: string | null;
  onChoose: (key: string) => void;
}

export function Outline({ turns, current, onChoose }: OutlineProps) {
  return (
    <nav className="turns" aria-label="Outline">
      <h2 className="eyebrow">{count(turns.filter((turn) => turn.number !== null).length, "turn")}</h2>
      <ShowMore items={turns} step={100}>
        {(shown) => (
          <ol>
            {shown.map(({ entry, number, steps, failed, added, removed }) => (
              <li key={entry.key}>
                <button
                  type="button"
                  data-type={entry.type}
                  aria-current={entry.key === current || undefined}
                  onClick={() => onChoose(entry.key)}
                >
                  <b>{number}</b>
                  <span>{number === null ? "Compacted" : entry.title || "No text"}</span>
                  {steps > 0 && (
                    <small>
                      {count(steps, "step")}
                      {failed > 0 && <em>{failed} failed</em>}
                      <Lines added={added} removed={removed} />
                    </small>
                  )}
                </button>
              </li>
            ))}
          </ol>
        )}
      </ShowMore>
    </nav>
  );
}
