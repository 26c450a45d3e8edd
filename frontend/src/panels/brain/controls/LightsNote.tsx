import "./lights.css";
import { Sparkle, X } from "lucide-react";
import { count } from "../../../components/count";
import type { Lights } from "../useLights";

/** Says what the address keeps lit, or holds the place of the open palette. */
export function LightsNote(props: { lights: Lights; lit: number | undefined; filtering: boolean }) {
  const { lights, lit, filtering } = props;
  if (lights.besidePalette) return <div className="brain-palette-room" data-covers="side" />;
  if (!lights.on || filtering) return null;
  let state = lit === undefined ? "Searching…" : `${count(lit, "note")} lit`;
  if (lights.error) state = `Could not search. ${lights.error.message}`;
  return (
    <div className="brain-lights" data-covers="">
      <Sparkle />
      <output className="truncate" aria-label="Lit on the graph" title={state}>
        {state} <span>{lights.terms}</span>
      </output>
      <button type="button" onClick={lights.clear}>
        <X />
        Clear
      </button>
    </div>
  );
}
