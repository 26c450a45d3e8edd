import type { Search } from "../../api/search";
import type { Section } from "../section";
import { useActions } from "./actions";
import { helpActions } from "./help";
import { useNoteHits } from "./notes";
import { panelJumps } from "./panels";
import { useSessionHits } from "./sessions";

/** In the order shown. `settled` follows `typed` after a pause, and is what a source sends to the server. */
export function useSections(typed: Search, settled: Search): Section[] {
  const notes = useNoteHits(typed, settled);
  const sessions = useSessionHits(typed, settled);
  return [
    panelJumps(typed),
    notes,
    sessions,
    helpActions(typed),
    useActions(typed, notes.options.length > 0),
  ];
}
