import { useMemo } from "react";
import { filtersOn, isBlank, useSearch } from "../../api/search";
import { count } from "../../components/count";
import { LIGHT_PARAMS, litOf, searchOf } from "../../palette/address";
import { paletteHits, paletteOpen } from "../../palette/state";
import { setParams, useRoute } from "../../routing";
import { useStore } from "../../store";

export type Lights = ReturnType<typeof useLights>;

/** The node ids that the open palette lights, and those that the address keeps lit. */
export function useLights() {
  const { params } = useRoute();
  const search = searchOf(params);
  const { data, error } = useSearch(search);
  const searching = !isBlank(search);
  const kept = useMemo(
    () => (searching ? (data?.hits.map((hit) => hit.id) ?? null) : litOf(params.lit)),
    [searching, data, params.lit],
  );
  const text = search.text.trim();
  const terms = [text && `“${text}”`, filtersOn(search) && count(filtersOn(search), "filter")];
  // The chart must render again to measure the room that the palette takes.
  const besidePalette = useStore(paletteOpen);
  return {
    besidePalette,
    live: useStore(paletteHits),
    kept,
    on: searching || kept !== null,
    /** Empty for a list of ids. */
    terms: terms.filter(Boolean).join(", "),
    error: data ? null : error,
    clear: () => setParams(Object.fromEntries(LIGHT_PARAMS.map((name) => [name, null]))),
  };
}
