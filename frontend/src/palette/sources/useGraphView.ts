import { type Params, useRoute } from "../../routing";

/** How the graph is arranged at present, for an address that should leave it so. */
export function useGraphView(): Params {
  const { panel, params } = useRoute();
  const { layout, hide, colour, spacing, sort, flat } = params;
  return panel === "brain" ? { layout, hide, colour, spacing, sort, flat } : {};
}
