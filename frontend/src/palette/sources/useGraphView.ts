import { type Params, useRoute } from "../../routing";

/** How the graph is arranged at present, for an address that should leave it so. */
export function useGraphView(): Params {
  const { panel, params } = useRoute();
  return panel === "brain" ? { layout: params.layout, hide: params.hide } : {};
}
