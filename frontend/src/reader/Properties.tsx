import { useState } from "react";
import type { Note } from "../api/types";
import { Prose } from "./Prose";

const SHOWN_AT_FIRST = 6;

export function Properties({ properties }: { properties: Note["properties"] }) {
  const [all, setAll] = useState(false);
  if (properties.length === 0) return null;
  const folds = properties.length > SHOWN_AT_FIRST + 1;
  return (
    <div className="properties">
      <dl>
        {properties.slice(0, folds && !all ? SHOWN_AT_FIRST : undefined).map(({ name, html }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <Prose html={html.map((value) => `<div>${value}</div>`).join("")} />
            </dd>
          </div>
        ))}
      </dl>
      {folds && (
        <button type="button" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${properties.length} properties`}
        </button>
      )}
    </div>
  );
}
