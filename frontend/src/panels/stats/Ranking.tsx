import { useState } from "react";
import { Button } from "../../components/Button";
import { Meter } from "../../components/Meter";

export interface Ranked {
  name: string;
  /** Tells apart two of one name. */
  detail?: string | null;
  weight: number;
  figure: string;
  aside?: string;
}

const SHOWN = 10;

export function Ranking({ rows, empty }: { rows: Ranked[]; empty: string }) {
  const [all, setAll] = useState(false);
  if (rows.length === 0) return <p className="plot-reading">{empty}</p>;
  const most = Math.max(...rows.map((row) => row.weight)) || 1;
  return (
    <>
      <ol className="ranking">
        {(all ? rows : rows.slice(0, SHOWN)).map(({ name, detail, weight, figure, aside }) => (
          <li key={`${name} ${detail}`}>
            <span title={detail ?? name}>{name}</span>
            <small>{aside}</small>
            <b>{figure}</b>
            <Meter label={name} tone="accent" value={weight} max={most} />
          </li>
        ))}
      </ol>
      {!all && rows.length > SHOWN && (
        <Button variant="quiet" onClick={() => setAll(true)}>
          Show all {rows.length}
        </Button>
      )}
    </>
  );
}
