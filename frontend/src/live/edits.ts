import { createStore } from "../store";

/** The paths of the latest change to the vault. An edit to a note's text alone leaves no trace in the graph. */
export const editedFiles = createStore<readonly string[]>([]);
