import { patchBoard } from "../api/agents";
import { refreshFlows } from "../api/flows";
import { patchGraph } from "../api/graph";
import { patchHosts } from "../api/hosts";
import { patchIcons } from "../api/icons";
import { refreshNotes } from "../api/notes";
import { patchIndexStatus } from "../api/status";
import type { BoardChange, VaultChange } from "../api/types";
import { editedFiles } from "./edits";

/** What each event of the live stream does. */
export const HANDLERS = {
  agents(change: BoardChange) {
    patchBoard(change);
    refreshFlows(change);
  },
  assets: refreshNotes,
  hosts: patchHosts,
  icons: patchIcons,
  index: patchIndexStatus,
  vault(change: VaultChange) {
    patchGraph(change);
    editedFiles.set(change.files);
    refreshNotes();
  },
};
