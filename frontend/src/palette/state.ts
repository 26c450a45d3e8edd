import { createStore } from "../store";

export const paletteOpen = createStore(false);

/** The node ids that the open palette has found. Null while it is not searching. */
export const paletteHits = createStore<readonly string[] | null>(null);
